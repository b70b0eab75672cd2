package ranking

// Causes is a set of the kinds of change that can outdate a finalized period. The
// numbers are stored.
type Causes uint8

// The kinds of change.
const (
	// ByScores is a late score, a replacement or a retraction.
	ByScores Causes = 1 << iota
	// ByPlacement is a change of referrer that reaches back into the period.
	ByPlacement
	// ByModeration is a member hidden, erased or shown again.
	ByModeration
	// ByRules is a change to how the board ranks.
	ByRules
	// ByBands is a change to what the board awards.
	ByBands
)

// Names lists the causes in c. It is never nil.
func (c Causes) Names() []string {
	names := []string{}
	for i, name := range [...]string{"scores", "placement", "moderation", "rules", "bands"} {
		if c&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
