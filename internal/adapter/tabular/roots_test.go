package tabular

import (
	"fmt"
	"testing"
)

func TestAPlaceholderStopsTheImportBeforeAnyBatch(t *testing.T) {
	for _, mark := range []string{
		"0", "000", "0.0", "-1", "-999", "/", "--", "?", "none", "None", "(none)", "<null>", "N/A", "#N/A", "ROOT", "无",
		"00000000-0000-0000-0000-000000000000", "0x0000000000000000000000000000000000000000",
	} {
		file := "userId,referrerId\nB,A\nC,A\nA," + mark + "\n"
		halts(t, file, Options{MaxEvents: 1}, "line 4", fmt.Sprintf("--no-referrer=%q", mark))
		reads(t, file, Options{NoReferrer: []string{"x", mark}}, "referral B A\nreferral C A")
	}
	halts(t, `{"userId":"A","referrerId":0}`, Options{}, "--no-referrer")
	halts(t, `{"type":"referral","userId":"A","referrerId":"NULL"}`, Options{}, "--no-referrer")
	halts(t, "userId,referrerId\nA,0\nB,-1\n", Options{NoReferrer: []string{"0"}}, `"-1"`)
}

func TestAMemberMayLookLikeAPlaceholder(t *testing.T) {
	reads(t, "userId,referrerId\nA,0\n0,root\nroot,\n", Options{}, "referral A 0\nreferral 0 root")
	reads(t, "userId,referrerId\nA,0\n", Options{Verbatim: true}, "referral A 0")
	reads(t, "userId,referrerId\nA,10\nB,001\nC,-1001\nD,rooted\n", Options{}, "referral A 10\nreferral B 001\nreferral C -1001\nreferral D rooted")
}

func TestLinksToAPlaceholderCanBeRetracted(t *testing.T) {
	const file = "userId,referrerId\nA,0\n"
	l := reads(t, file, Options{Verbatim: true}, "referral A 0")
	l.load(t, file, Options{Retract: true})
	same(t, "events", l.String(), "referral A 0\nretraction "+l.events[0].ID)
}
