package tabular

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const (
	cleanFile = "userId,amount,metric,occurredAt\n" +
		"00001,1234.5,steps,2024-01-05 09:30:00\n" +
		"张三,-3,steps,2024-03-24 00:00:00\n"
	cleanEvents = "score 00001 1234.5 steps 2024-01-05T01:30:00Z\n" +
		"score 张三 -3 steps 2024-03-23T16:00:00Z"
)

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(cleanFile) }

var savedForms = map[string]string{
	"a BOM":                   "\ufeff" + cleanFile,
	"CRLF":                    edited("\n", "\r\n"),
	"CR":                      edited("\n", "\r"),
	"no final line end":       strings.TrimSpace(cleanFile),
	"tabs":                    edited(",", "\t"),
	"bars":                    edited(",", " | "),
	"padding":                 edited(",", " , "),
	"decimal commas":          edited(",", ";", "1234.5", "1.234,50"),
	"a sep line":              "sep=;\n" + edited(",", ";"),
	"quotes":                  `"` + strings.TrimSuffix(edited(",", `","`, "\n", "\"\n\"", "1234.5", "1,234.5"), `"`),
	"title rows":              "Steps by \"member\", 2024\nType,amount\n\n" + cleanFile,
	"empty rows":              edited("\n", "\n,,,\n  \n\n"),
	"a trailing separator":    edited("\n", ",\n"),
	"a re-cased header":       edited("userId", " USER ID ", "occurredAt", "Occurred-At", "amount", "ＡＭＯＵＮＴ"),
	"a repeated header":       edited("张三", "userId,amount,metric,occurredAt\n张三"),
	"field names among words": edited(",", "\t", "At\n", "At\tMonth Name\tPayment Type\n"),
	"a name above the header": "Name,Ann\n" + cleanFile,
	"a code fence":            "```csv\n" + cleanFile + "```\n",
	"a guarded id":            edited("00001", `="00001"`),
	"a note with a quote":     edited("At\n", "At,note\n", ":00\n", ":00,5\" tall\n"),
	"a note of two lines":     edited("At\n", "At,note\n", ":00\n", ":00,\"one\ntwo\"\n"),
	"other date spellings":    edited("2024-01-05 09:30:00", "2024年1月5日 9时30分", "2024-03-24 00:00:00", "20240324"),
	"a later row's day":       edited("2024-01-05", "05/01/2024", "2024-03-24", "24/03/2024"),
	"a later row's month":     edited("2024-01-05", "1/5/2024", "2024-03-24", "3/24/2024"),
	"an accountant's minus":   edited("-3,", "(3.00),"),
	"single spaces":           edited(",", " "),
	"reordered columns":       "occurred_at,metric,amount,user_id\n1704418200,steps,1234.5,00001\n45375,steps,-3,张三\n",
	"a JSON array":            "[\n" + firstObject + ",\n" + secondObject + "\n]\n",
	"JSON Lines":              "\ufeff" + firstObject + "\r\n\r\n" + secondObject,
	"indented JSON objects":   strings.ReplaceAll(firstObject+"\n"+secondObject, `,"`, ",\n  \""),
	"columns lined up right":  " user id  amount  metric           occurred at\n-------  ------\n   00001  1234.5   steps   2024-01-05 09:30:00\n    张三      -3   steps            2024-03-24\n",
}

const (
	firstObject  = `{"userId":"00001","amount":1234.5,"metric":"steps","occurredAt":"2024-01-05T09:30:00+08:00","tags":[1]}`
	secondObject = `{"user_id":"\u5f20三","amount":"-3","metric":"steps","occurredAt":1711209600000,"replaces":null}`
)

func TestAFileGivesTheSameEventsAndIDsHoweverItWasSaved(t *testing.T) {
	clean := reads(t, cleanFile, Options{}, cleanEvents)
	for name, content := range savedForms {
		t.Run(name, func(t *testing.T) {
			same(t, "ids", fmt.Sprint(reads(t, content, Options{}, cleanEvents).ids()), fmt.Sprint(clean.ids()))
		})
	}
}

func TestOtherEncodingsNeedAMarkOrTheirName(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited(",", "\t"))
	reads(t, wide, Options{}, cleanEvents)

	chinese, _ := simplifiedchinese.GB18030.NewEncoder().String(cleanFile)
	reads(t, chinese, Options{Encoding: "GB18030"}, cleanEvents)
	halts(t, chinese, Options{}, "line 3", "userId", "--encoding")
	halts(t, chinese, Options{Encoding: "utf-8"}, "line 3", "--encoding")
	halts(t, chinese, Options{Encoding: "klingon"}, "--encoding", "klingon")

	header, _ := simplifiedchinese.GB18030.NewEncoder().String("用户,推荐人\nB,A\n")
	mapping := pairs("userId=用户", "referrerId=推荐人")
	reads(t, header, Options{Map: mapping, Encoding: "gbk"}, "referral B A")
	halts(t, header, Options{Map: mapping}, "line 1", "--encoding")
}

func TestAnAmbiguousValueHaltsWithTheFlagThatSettlesIt(t *testing.T) {
	const header = "userId;amount;metric;occurredAt\n"
	dates := header + "A;1;m;2024-01-01\nB;1;m;03/04/2024\n"
	halts(t, dates, Options{}, "line 3", `"03/04/2024"`, "--date-order")
	const first = "score A 1 m 2023-12-31T16:00:00Z\n"
	reads(t, dates, Options{DateOrder: "dmy"}, first+"score B 1 m 2024-04-02T16:00:00Z")
	reads(t, dates, Options{DateOrder: "mdy"}, first+"score B 1 m 2024-03-03T16:00:00Z")
	halts(t, dates+"C;1;m;13/04/2024\nD;1;m;04/13/2024\n", Options{}, "line 3", "--date-order")

	const scored = "score A %s m 2023-12-31T16:00:00Z"
	amounts := header + "A;1.234;m;2024-01-01\n"
	halts(t, amounts, Options{}, "line 2", `"1.234"`, "--decimal")
	reads(t, amounts, Options{Decimal: "comma"}, fmt.Sprintf(scored, "1234"))
	reads(t, amounts, Options{Decimal: "point"}, fmt.Sprintf(scored, "1.234"))
	reads(t, amounts+"A;0,5;m;2024-01-01\n", Options{}, fmt.Sprintf(scored+"\n"+scored, "1234", "0.5"))

	commas := strings.ReplaceAll(amounts, ";", ",")
	reads(t, commas, Options{}, fmt.Sprintf(scored, "1.234"))
	halts(t, strings.Replace(commas, "1.234", `"1,234"`, 1), Options{}, "line 2", "--decimal")
}

func TestColumnsAreMatchedByMapBeforeName(t *testing.T) {
	const tree = "id,parent_id,amount\nroot,,5\nB,root,6\nC,NULL,7\n"
	l := &fakeService{}
	o := l.load(t, tree, Options{Type: "Referral", Map: pairs("userId=id", "referrer_id=Parent ID")})
	same(t, "summary", o.Summary, Summary{Rows: 3, Accepted: 1, Roots: 2})
	same(t, "events", l.String(), "referral B root")
	same(t, "the id column is not also the event's id", l.events[0].ID != "B", true)
	same(t, "layout", o.layout, "reading referral events: userId from \"id\", referrerId from \"parent_id\"\nignoring \"amount\"")

	reads(t, "who,amount\nA,9\n", Options{Map: pairs("userId=who"), Set: pairs("amount=2", "occurredAt=2024/2/29")},
		"score A 2 planting 2024-02-28T16:00:00Z")
	reads(t, " 00004 19970101  2\n 00021 19970118  1\n", Options{NoHeader: true, Map: pairs("userId=1", "occurredAt=2", "amount=3")},
		"score 00004 2 planting 1996-12-31T16:00:00Z\nscore 00021 1 planting 1997-01-17T16:00:00Z")
}

func TestOneFileMayHoldEveryType(t *testing.T) {
	l := reads(t, "id,type,userId,referrerId,amount,metric,occurredAt,nickname,provinceCode,friendId,linked,targetId\n"+
		"1,Referral,B,A\n"+
		"2,SCORE,B,,3,Planting,2024-01-01T00:00:00Z,not a score's field\n"+
		"3,profile,B,,,,,\"Bo, \"\"the\"\" Tall\",044\n"+
		"4,friendship,B,,,,,,,C,no\n"+
		"5,retraction,,,,,,,,,,2\n", Options{IDPrefix: "old-"},
		"referral B A\nscore B 3 planting 2024-01-01T00:00:00Z\n"+`profile B "Bo, \"the\" Tall" 044`+"\nfriendship B C false\nretraction old-2")
	same(t, "ids", fmt.Sprint(l.ids()), "[old-1 old-2 old-3 old-4 old-5]")
}

func TestAlignedTextKeepsEmptyCellsAndSpacesInValues(t *testing.T) {
	reads(t, "userId  nickname  provinceCode\nA       Ann Lee   11\nB                 22\nC       Cy Wu\n", Options{},
		`profile A "Ann Lee" 11`+"\n"+`profile B "" 22`+"\n"+`profile C "Cy Wu"`)
	reads(t, " user_id     occurred_at  items  amount\n 00001 19970101  1   11\n 00002 19970101 2   3\n", Options{},
		"score 00001 11 planting 1996-12-31T16:00:00Z\nscore 00002 3 planting 1996-12-31T16:00:00Z")
	reads(t, "userId referrerId\nsomebody-long\nB A\n", Options{}, "referral B A")
}

func TestJSONIntegersStayExact(t *testing.T) {
	reads(t, `{"userId":9007199254740993,"amount":899999999999999.0001,"metric":"m","occurredAt":"2024-01-01T00:00:00Z"}`, Options{},
		"score 9007199254740993 899999999999999.0001 m 2024-01-01T00:00:00Z")
	roots := strings.Repeat(`{"who":"root"}`+"\n", maxKeyScan+1)
	reads(t, roots+`{"who":"NULL","up":" A"}`, Options{Map: pairs("userId=who", "referrerId=up")}, "referral NULL A")
}

func TestBadRowsAreRefusedByLineAndTheRestGoIn(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"table": {"title\n\nuserId,amount,occurredAt\n" +
			"A,1.5,2024-01-01\nA,lots,2024-01-01\nA,1,2023-02-29\nA,1,\nA,1,5,2024-01-01\n\"A\"x,1,2024-01-01\n" +
			"1.38E+10,1,2024-01-01\n7.0,1,2024-01-01\n#N/A,1,2024-01-01\nTotal,9,\nok,1,2024-01-01\n\"A,1,2024-01-01\nB,1,2024-01-01\n",
			[]string{
				"4: amount: a planting must", `5: amount: "lots" is not a number`, `6: occurredAt: "2023-02-29" is not a date`,
				"7: occurredAt: is empty", "8: has 4 cells for 3 columns", "9: a quote", `10: userId: "1.38E+10" looks like a long id`,
				`11: userId: "7.0" looks like the id 7`, `12: userId: "#N/A" looks like a missing`, `13: userId: "Total" looks like a row of totals`,
				"15: a quote is not closed properly, so nothing up to line 16",
			}},
		"JSON Lines": {`{"userId":"A",` + "\n" + `{"userId":"B","referrerId":"A"}` + "\n[]\n" + `{"userId":1.5}` + "\n" + `{"userId":{}}` + "\n" + `{"userId":"A","user_id":"B"}`,
			[]string{"1: is not one valid", "3: is not a JSON object", "4: userId: 1.5 must be", "5: userId: must be a single", "6: userId: is given twice"}},
		"JSON array": {"[\n {\n  \"userId\": \"B\", \"referrerId\": \"A\"\n },\n {\n  \"referrerId\": \"A\"\n }, 7\n]", []string{"5: userId: is empty", "7: is not a JSON object"}},
		"types":      {"type,userId,friendId\nrefund,A\nreferral,A\nfriendship,A,B\n", []string{`2: type: "refund" is not`, "3: referrerId: has no column"}},
		"aligned":    {"userId referrerId\nB A\nC D E F\n", []string{"3: its 4 values do not line up"}},
	} {
		t.Run(name, func(t *testing.T) {
			o := (&fakeService{}).load(t, c.content, Options{MaxEvents: 4})
			same(t, "error", o.err, nil)
			same(t, "summary", o.Summary, Summary{Rows: len(c.want) + 1, Accepted: 1, Refused: len(c.want)})
			if !slices.EqualFunc(o.refusals, c.want, strings.HasPrefix) {
				t.Errorf("refusals:\n%s", strings.Join(o.refusals, "\n"))
			}
		})
	}
}

func TestVerbatimTakesUnlikelyIDs(t *testing.T) {
	reads(t, "userId,referrerId\nTotal,NULL\n1.0,1E+5\n", Options{Verbatim: true}, "referral Total NULL\nreferral 1.0 1E+5")
}

func TestAFileOrCommandThatCannotWorkSaysWhy(t *testing.T) {
	for _, c := range []struct {
		content string
		opts    Options
		want    string
	}{
		{"\n \n", Options{}, "the file is empty"},
		{"userId,amount\nA,1\n", Options{}, "--set occurredAt=VALUE"},
		{"Sales of the year\nwho;what\nA;1\n", Options{}, `the columns are "who", "what"`},
		{"A,B\n", Options{Type: "referral"}, "--no-header"},
		{"userId,amount,nickname\n", Options{}, "(score, profile); choose with --type"},
		{"userId,user_id,referrerId\n", Options{}, "more than one column matches userId"},
		{cleanFile, Options{Map: pairs("userId=member")}, "--map userId=member: there is no such column"},
		{firstObject, Options{Map: pairs("userId=member")}, "--map userId=member: there is no such column"},
		{cleanFile, Options{Map: pairs("member=userId")}, `"member" is not a field`},
		{cleanFile, Options{Map: pairs("amount=amount"), Set: pairs("amount=1")}, "both a column and a fixed value"},
		{cleanFile, Options{Type: "score", Set: pairs("nickname=Al")}, "a score has no field nickname"},
		{cleanFile, Options{Set: pairs("occurredAt=03/04/2024")}, "--date-order"},
		{cleanFile, Options{Set: pairs("id=7")}, "--id-prefix"},
		{cleanFile, Options{Type: "purchase"}, `--type: "purchase" is not`},
		{cleanFile, Options{DateOrder: "us"}, "--date-order takes"},
		{cleanFile, Options{IDPrefix: strings.Repeat("p", 65)}, "--id-prefix is longer"},
		{cleanFile, Options{Sheet: "One"}, "not an xlsx"},
		{"userId,nickname\nA,Al\n", Options{Retract: true}, "a profile cannot be retracted"},
		{"[" + firstObject + ",\n" + secondObject, Options{}, "cut short"},
		{"[" + firstObject + ",\n" + secondObject[:20], Options{}, "breaks in the value after line 1"},
		{"[" + firstObject + "] and more", Options{}, "follows line 1"},
		{"// exported today\n" + firstObject, Options{}, "comment or a code fence"},
		{edited("-3,steps", "-3,Steps"), Options{}, `line 3: metric: "Steps" would be another metric than the "steps" above`},
		{"PK\x03\x04 and no more", Options{}, "not a readable xlsx"},
		{"\xd0\xcf\x11\xe0", Options{}, ".xls"},
		{"\x1f\x8b\x08", Options{}, "unpack"},
	} {
		halts(t, c.content, c.opts, c.want)
	}
}

func TestAnUnclosedQuoteDoesNotSwallowALargeFile(t *testing.T) {
	rest := strings.Repeat(strings.Repeat("x", 1<<16)+"\n", 65)
	halts(t, "userId,referrerId\n"+strings.Repeat("B,A\n", maxHeaderRows)+"\"C,A\n"+rest, Options{}, "line 102 opens a quote")
}

func TestAFileWithoutRowsImportsNothing(t *testing.T) {
	reads(t, "userId,referrerId\n", Options{}, "")
	reads(t, " [ ]\n", Options{}, "")
}

func TestAPipeIsReadLikeAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe has no path")
	}
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	_, _ = in.WriteString(savedForms["a later row's day"])
	_ = in.Close()
	l := &fakeService{}
	same(t, "error", importPath(t, l, fmt.Sprint("/dev/fd/", out.Fd()), Options{}).err, nil)
	same(t, "events", l.String(), cleanEvents)
}

// FuzzImport holds any file to this: the import ends, accounts for each row
// that it reports, sends only valid JSON, and adds nothing when it is repeated.
func FuzzImport(f *testing.F) {
	f.Add(cleanFile)
	for _, content := range savedForms {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		l, path := &fakeService{}, saved(t, content)
		first := importPath(t, l, path, Options{MaxEvents: 3})
		if strings.HasPrefix(fmt.Sprint(first.err), "sending") {
			t.Fatal(first.err)
		}
		same(t, "rows", first.Rows, first.Accepted+first.Duplicates+first.Roots+first.Refused)
		again := importPath(t, l, path, Options{MaxEvents: 3})
		same(t, "added by a second run", again.Accepted, 0)
		same(t, "duplicates in a second run", again.Duplicates, first.Accepted+first.Duplicates)
	})
}
