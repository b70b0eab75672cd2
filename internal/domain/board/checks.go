package board

import (
	"fmt"
	"strconv"
	"strings"

	"leaderboard/internal/domain/fault"
)

// OneOf refuses a field's value unless it is among those allowed.
func OneOf[T ~string](field string, value T, allowed ...T) error {
	_, err := Named(field, value, allowed, func(name T) T { return name })
	return err
}

// Named returns the one of choices that a field's value names, or refuses the value.
func Named[Name ~string, T any](field string, value Name, choices []T, nameOf func(T) Name) (none T, err error) {
	var names []string
	for _, choice := range choices {
		if nameOf(choice) == value {
			return choice, nil
		}
		names = append(names, string(nameOf(choice)))
	}
	return none, fault.Invalid(field, "must be one of "+strings.Join(names, ", ")).Breaking("one_of", names...)
}

// Between refuses a field's value unless it lies from low to high.
func Between(field string, value, low, high int) error {
	if value < low || value > high {
		return fault.Invalid(field, fmt.Sprintf("must be a whole number from %d to %d", low, high)).Breaking("whole_between", strconv.Itoa(low), strconv.Itoa(high))
	}
	return nil
}
