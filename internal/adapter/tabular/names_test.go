package tabular

import (
	"fmt"
	"strings"
	"testing"
)

func TestTwoSpellingsOfAMemberStopTheImportBeforeAnyBatch(t *testing.T) {
	for _, ids := range [][2]string{
		{"ann", "ANN"}, {"Ann", "ann"}, {"0xAbC123", "0xaBc123"}, {"Jos\u00e9", "Jose\u0301"}, {"ÉVA", "éva"},
		{"a1", "ａ１"}, {"Ann Lee", "Ann\u00a0Lee"}, {"Ann Lee", "Ann  Lee"}, {"ann", "ann\u200b"},
	} {
		file := fmt.Sprintf("userId,referrerId\n%s,\nB,R\nC,R\nD,R\nE,%s\n", ids[0], ids[1])
		halts(t, file, Options{MaxEvents: 1}, "line 6", "line 2", quote(ids[0]), quote(ids[1]), "--verbatim")
		same(t, "with --verbatim", (&fakeService{}).load(t, file, Options{Verbatim: true}).Accepted, 4)
	}
	for _, track := range []string{"SPA", "Spa.", "Ｓｐａ"} {
		halts(t, "userId,amount,tags.track\nA,1,Spa\nspa,1,"+track+"\n", onOneDay(), "line 3", "two values of the tag track", "--verbatim")
	}
	halts(t, "userId,kind,group\nA,club,Owls\nB,club,owls\n", Options{}, "two groups of the kind club")
	halts(t, `{"userId":"ann","friendId":"Ann"}`, Options{}, `"Ann"`, "--verbatim")
	reads(t, "userId,referrerId\nJose,José\nANN,José\n", Options{}, "referral Jose José\nreferral ANN José")
}

func TestAColumnOfIDsSavedAsDecimalsIsRead(t *testing.T) {
	plain := reads(t, "userId,referrerId\n42,\n43,42\n7,43\n", Options{}, "referral 43 42\nreferral 7 43")
	for _, file := range []string{
		"userId,referrerId\n42,\n43,42.0\n7,43.0\n",
		"userId,referrerId\n42.0,NULL\n43.0,42.0\n7.0,43.0\n",
		`[{"userId":43,"referrerId":42.0},{"userId":7.0,"referrerId":43.0}]`,
	} {
		same(t, "ids", fmt.Sprint(reads(t, file, Options{}, plain.String()).ids()), fmt.Sprint(plain.ids()))
	}
	reads(t, "userId,provinceCode\nA,44.0\n", Options{}, `profile A "" 44`)
	reads(t, "userId,referrerId\n1,-1.0\n2,0.0\n3,1.0\n", Options{NoReferrer: []string{"0", "-1"}}, "referral 3 1")
	for _, ids := range []string{"1.0,R\n1.5,R\n", "12345678901234568.0,R\n7.0,R\n"} {
		mentions(t, fmt.Sprint((&fakeService{}).load(t, "userId,referrerId\n"+ids, Options{}).refusals), "[2: userId", "saved as a decimal")
	}
}

func TestALongIDInANumericCellIsRefused(t *testing.T) {
	b := newBook(t)
	b.put("Sheet1", 1, "userId", "referrerId")
	b.put("Sheet1", 2, "#6222021234567890", "R")
	b.put("Sheet1", 3, "6222021234567891", "#622202123456789")
	l := &fakeService{}
	mentions(t, fmt.Sprint(l.load(t, b.content(), Options{}).refusals), `[2: userId: "6222021234567890"`, "Excel keeps 15")
	same(t, "events", l.String(), "referral 6222021234567891 622202123456789")
}

func TestLooseQuotesAreRead(t *testing.T) {
	for cell, want := range map[string]string{
		"\"Al\"\t": "Al", `"Al, Jr"  `: "Al, Jr", "\t\"Al\"": "Al", `Al "Big" Li`: `Al "Big" Li`, `5" Al`: `5" Al`, `"Al "Big" Li"`: `Al "Big" Li`,
		`"Big" Al`: `"Big" Al`, `"5" Al"`: `5" Al`, `"Al \"Big\""`: `Al "Big"`, "\"Al\nLi\" ": "Al\nLi",
	} {
		file := "note,nickname,provinceCode,userId\n6\" tall," + cell + ",\"44\"\t,A\n,,,\"B\" \n"
		for _, separator := range []string{",", ";"} {
			reads(t, strings.ReplaceAll(file, ",", separator), Options{}, fmt.Sprintf("profile A %q 44\nprofile B \"\"", strings.ReplaceAll(want, ",", separator)))
		}
	}
	o := (&fakeService{}).load(t, "userId,nickname,cityCode\nA,\"Al \"Big\", Li\"\nB,Bo\n", Options{})
	same(t, "a cell whose end is in doubt", o.Summary, Summary{Rows: 2, Accepted: 1, Refused: 1})
}
