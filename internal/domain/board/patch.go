package board

// Patch sets the fields of a definition that an admin stated, and no others. It
// may be called more than once. It must replace a slice or pointer, never write through
// one, since the present board shares them.
type Patch func(*Definition) error

// Create returns a new board's definition. Unless the patch says otherwise, the
// board is enabled and in timeZone.
func (p Patch) Create(timeZone string) (Definition, error) {
	return p.applyTo(Definition{Rules: Rules{TimeZone: timeZone}, Enabled: true})
}

// Update returns an existing board's next definition. A patch that states both
// formula and window replaces the rules, and any other amends them. The source,
// the time zone, the prizes, the display, Enabled, Hold and Grace change only when they are stated.
func (p Patch) Update(present Definition) (Definition, error) {
	kept := Definition{Rules: Rules{Source: present.Source, TimeZone: present.TimeZone}, Enabled: present.Enabled, Hold: present.Hold, Grace: present.Grace}
	kept.Prizes, kept.Display = present.Prizes, present.Display
	replaced, err := p.applyTo(kept)
	if err != nil || replaced.Formula != "" && replaced.Window != "" {
		return replaced, err
	}
	return p.applyTo(present)
}

func (p Patch) applyTo(d Definition) (Definition, error) {
	err := p(&d)
	return d, err
}
