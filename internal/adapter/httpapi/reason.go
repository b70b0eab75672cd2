package httpapi

import (
	"encoding/json"

	"leaderboard/internal/domain/event"
)

const maxReasonBytes = 1000

// reason is what an admin gives the audit trail as the cause of a change.
type reason string

// UnmarshalJSON refuses a text that is too long or cannot be stored.
func (r *reason) UnmarshalJSON(raw []byte) error {
	if err := json.Unmarshal(raw, (*string)(r)); err != nil {
		return err
	}
	return event.CheckText(string(*r), maxReasonBytes)
}
