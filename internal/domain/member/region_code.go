package member

// Code is the reverse of Named.
func (p *Places) Code(region Region) string {
	if region == 0 {
		return ""
	}
	return p.codes[region-1]
}
