package main

import (
	"fmt"
	"strconv"
)

// appendMember writes a member's id. No id is part of another. A plain one starts
// with a letter that is rare in replies, which makes it quick to find.
func (o *options) appendMember(b []byte, member int) []byte {
	if o.Varied {
		return appendVariedID(b, member)
	}
	start := len(b)
	b = strconv.AppendInt(b, 1e9+int64(member), 10)
	b[start] = 'U'
	return b
}

func (o *options) memberID(member int) string { return string(o.appendMember(nil, member)) }

// appendVariedID writes ids that cost more: two kinds that replies have to mask,
// one whose start says nothing about its order, and a UUID.
func appendVariedID(b []byte, member int) []byte {
	switch member % 4 {
	case 0:
		return strconv.AppendInt(b, 13_000_000_000+int64(member), 10)
	case 1:
		return fmt.Appendf(b, "planter.%09d@example.com", member)
	case 2:
		return fmt.Appendf(b, "urn:forest:member:%09d", member)
	}
	return fmt.Appendf(b, "%08x-51c2-4e07-9b1d-%012x", uint32(member)*2_654_435_761, member)
}

// unmasked returns a member near the one given whose id is also their ref.
func (o *options) unmasked(member int) int {
	if o.Varied {
		return min(member, o.Members-4) | 2
	}
	return member
}

var variedNicknames = [...]string{"种树人%d", "Zoë 🌳 %d", "Call 139%08d", "grower%d@example.org", "Planter %x"}

func (o *options) nickname(member int) string {
	if o.Varied {
		return fmt.Sprintf(variedNicknames[member%len(variedNicknames)], member)
	}
	return fmt.Sprintf("Planter %x", member)
}
