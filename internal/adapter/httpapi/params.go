package httpapi

import (
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// These methods read a request's parameters. The first bad one is kept in
// c.paramErr, which a handler checks once after reading them all.

func (c *call) refuse(err error) {
	if c.paramErr == nil {
		c.paramErr = err
	}
}

func (c *call) path(name string) string {
	value := chi.URLParam(c.r, name)
	if c.r.URL.RawPath != "" {
		// chi routes on the escaped path when unescaping it would lose something.
		value, _ = url.PathUnescape(value) // net/http has checked the escapes
	}
	return value
}

func (c *call) pathMember() event.MemberID {
	id, err := event.ParseMemberID(c.path("userId"))
	c.refuse(fault.InField("userId", err))
	return id
}

// pathEntrant is pathMember on a board, whose entrant may also be a tag's value.
func (c *call) pathEntrant() event.MemberID {
	id := c.path("userId")
	c.refuse(fault.InField("userId", event.CheckName(id, event.MaxTagValueBytes)))
	return event.MemberID(id)
}

func (c *call) text(name string) string { return c.params.Get(name) }

// filter reads a parameter that is free text of up to limit bytes.
func (c *call) filter(name string, limit int) string {
	c.refuse(fault.InField(name, event.CheckText(c.text(name), limit)))
	return c.text(name)
}

func (c *call) number(name string, fallback, low, high int) int {
	text := c.text(name)
	if text == "" {
		return fallback
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		value = low - 1
	}
	c.refuse(board.Between(name, value, low, high))
	return value
}

// parseBound reads a date or a time. Empty text gives the zero Bound.
func parseBound(text string) (_ query.Bound, valid bool) {
	if text == "" {
		return query.Bound{}, true
	}
	layout := time.RFC3339
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	at, err := parseTime(layout, text)
	return query.Bound{Time: at, IsDay: layout == time.DateOnly}, err == nil && at.Year() >= event.FirstYear && at.Year() <= 2200
}

// bound reads a date or a time.
func (c *call) bound(name string) query.Bound {
	b, valid := parseBound(c.text(name))
	if !valid {
		c.refuse(fault.Invalid(name, "must be a date such as 2024-01-15, or a time such as 2024-01-15T09:30:00Z").Breaking("date"))
	}
	return b
}

func (c *call) date(name string) time.Time {
	b, valid := parseBound(c.text(name))
	if !valid || !b.IsDay && !b.Time.IsZero() {
		c.refuse(fault.Invalid(name, "must be a date such as 2024-01-15").Breaking("date"))
	}
	return b.Time
}

func (c *call) page(fallback, most int) store.Page {
	return store.Page{Offset: c.number("offset", 0, 0, math.MaxInt32), Limit: c.number("limit", fallback, 1, most)}
}

// cursorPage is page for a list that also takes a cursor.
func (c *call) cursorPage(fallback, most int) query.Page {
	page, cursor := c.page(fallback, most), c.text("cursor")
	if cursor != "" && page.Offset != 0 {
		c.refuse(fault.Invalid("cursor, offset", "give one or the other"))
	}
	return query.Page{Offset: page.Offset, Limit: page.Limit, Cursor: cursor}
}

func (c *call) radius() int { return c.number("radius", 10, 1, 50) }

func (c *call) flag(name string, fallback bool) bool {
	text := c.text(name)
	if text == "" {
		return fallback
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		c.refuse(fault.Invalid(name, "must be true or false"))
	}
	return value
}

func (c *call) withVirtual() bool { return c.flag("includeVirtual", true) }

func (c *call) target() query.Target {
	return query.Target{Board: board.SlugOf(c.path("board")), Period: c.text("period"), At: c.at(), Key: c.key(), Audience: c.audience()}
}

func (c *call) key() string { return c.filter("key", ranking.MaxKeyBytes) }

// parseTime reads a space as the plus sign of an offset that was not escaped.
func parseTime(layout, text string) (time.Time, error) {
	return time.Parse(layout, strings.ToUpper(strings.Replace(text, " ", "+", 1)))
}

// at is zero on a route that does not take the parameter, which has refused it.
func (c *call) at() time.Time {
	text := c.text("at")
	if text == "" {
		return time.Time{}
	}
	at, err := parseTime(time.RFC3339, text)
	if err != nil || at.Year() < event.FirstYear {
		c.refuse(fault.Invalid("at", fmt.Sprintf("must be an RFC 3339 time such as 2024-01-15T09:30:00Z, in the year %d or later", event.FirstYear)))
	}
	return at
}

func (c *call) listQuery() query.ListQuery {
	q := query.ListQuery{Target: c.target(), Page: c.cursorPage(30, 100), WithVirtual: c.withVirtual(), Part: c.part()}
	if scope := c.scope(); scope != nil {
		if q.Part.Of != nil {
			c.refuse(fault.Invalid("scope, "+q.Part.Of.Name(), "give one or the other"))
		}
		q.Part, q.User = query.Part{Of: scope}, c.caller.ID
	}
	return q
}

// scope is nil for the whole board.
func (c *call) scope() ranking.Partition {
	if c.text("scope") == "" {
		return nil
	}
	scope, err := ranking.PartitionNamed(c.text("scope"))
	c.refuse(err)
	return scope
}

func (c *call) part() (part query.Part) {
	switch province, city := c.text("province"), c.text("city"); {
	case province != "" && city != "":
		c.refuse(fault.Invalid("province, city", "give one or the other"))
	case city != "":
		part = query.Part{Of: ranking.Cities, Code: city}
	case province != "":
		part = query.Part{Of: ranking.Provinces, Code: province}
	}
	c.refuse(fault.InField("province, city", event.CheckText(part.Code, event.MaxCodeBytes)))
	return part
}

func (c *call) rankQuery(user event.MemberID) query.RankQuery {
	q := query.RankQuery{Target: c.target(), User: user, Within: c.scope(), WithVirtual: c.withVirtual()}
	if q.Board == "" {
		q.Board = board.SlugOf(c.text("board"))
	}
	return q
}
