package tabular

import (
	"errors"
	"time"
)

var errZoneName = errors.New("has a zone name that means different zones in different places; write an offset such as +08:00, or drop it and use --time-zone")

// clock is a time of day, with the offset from UTC that was written beside it.
type clock struct {
	sinceMidnight, offset time.Duration
	zoned                 bool
}

// clock reads all that follows a date. Nothing at all is midnight.
func (c *scanner) clock() (out clock, err error) {
	c.skip(" ,._")
	_ = c.accept("at ") || c.accept("T")
	if *c == "" {
		return out, nil
	}
	am, pm := c.meridiem()
	hour, rest, ok := c.timeOfDay()
	if !am && !pm {
		am, pm = c.meridiem()
	}
	switch {
	case !ok && (rest != bareHour || !am && !pm), pm && hour == 0, am && hour > 12:
		return out, errNotTime
	case pm && hour < 12:
		hour += 12
	case am && hour == 12:
		hour = 0
	}
	out.sinceMidnight = time.Duration(hour)*time.Hour + max(0, rest)
	out.offset, out.zoned, err = c.zone()
	return out, err
}

func (c *scanner) meridiem() (am, pm bool) {
	c.skip(" ")
	am = c.accept("am") || c.accept("a.m.")
	pm = !am && (c.accept("pm") || c.accept("p.m."))
	c.skip(" ")
	return am, pm
}

// bareHour stands for the minutes of an hour written alone, which is a time
// only beside am or pm.
const bareHour time.Duration = -1

// timeOfDay reads 9:30, 9:30:15.25, 0930 or 093015.
func (c *scanner) timeOfDay() (hour int, rest time.Duration, ok bool) {
	var minutes, seconds string
	hours := c.digits()
	switch n := len(hours); {
	case n == 4 || n == 6:
		hours, minutes, seconds = hours[:2], hours[2:4], hours[4:]
	case n == 0 || n > 2:
		return 0, 0, false
	case !c.accept(":"):
		if number(hours) > 12 {
			return 0, 0, false
		}
		return number(hours), bareHour, false
	default:
		minutes = c.digits()
		if c.accept(":") {
			seconds = c.digits()
		}
	}
	rest = time.Duration(number(minutes))*time.Minute + time.Duration(number(seconds))*time.Second
	if seconds != "" && (c.accept(".") || c.accept(",")) {
		rest += time.Duration(c.billionths())
	}
	if len(minutes) > 2 || len(seconds) > 2 || number(hours) > 23 || number(minutes) > 59 || number(seconds) > 59 {
		return 0, 0, false
	}
	return number(hours), rest, true
}

// billionths reads the digits after a decimal mark.
func (c *scanner) billionths() int {
	const places = 9
	digits := c.digits()
	digits = digits[:min(len(digits), places)]
	n := number(digits)
	for range places - len(digits) {
		n *= 10
	}
	return n
}

// zone reads the end of a value: nothing, Z, UTC, +08:00, GMT+8 or +0800 CST.
func (c *scanner) zone() (offset time.Duration, zoned bool, err error) {
	zoned = c.accept("UTC") || c.accept("GMT") || c.accept("Z")
	written := string(*c)
	if behind := c.accept("-"); behind || c.accept("+") {
		hours, minutes := c.digits(), ""
		if len(hours) == 4 {
			hours, minutes = hours[:2], hours[2:]
		} else if c.accept(":") {
			minutes = c.digits()
		}
		if hours == "" || len(hours) > 2 || len(minutes) > 2 || number(hours) > 14 || number(minutes) > 59 {
			return 0, false, errNotTime
		}
		offset, zoned = time.Duration(number(hours)*60+number(minutes))*time.Minute, true
		if behind {
			offset = -offset
		}
		c.skip(" ")
		// A zone with no abbreviation is named by its offset: -0300 -03.
		if c.letters() == "" && c.accept(written[:1]+hours) {
			c.accept(minutes)
		}
	}
	if *c == "" {
		return offset, zoned, nil
	}
	if name := c.letters(); *c == "" && len(name) >= 3 && !zoned {
		return 0, false, errZoneName
	}
	return 0, false, errNotTime
}
