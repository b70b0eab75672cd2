package member_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

func maskNickname(nickname string) string {
	_, card := member.Mask("", event.Card{Nickname: nickname})
	return card.Nickname
}

// maskedAnywhere holds texts that are masked alike as an id and as a nickname.
var maskedAnywhere = map[string]string{
	"13812345678": "138****5678", "+8613812345678": "+86138****5678", "138 1234 5678": "138 **** 5678",
	"(415) 555-2671": "(41*) ***-2671", "+4915112345678": "+49151****5678", "+44 7911 123456": "+44 79** **3456",
	"wx_13812345678": "wx_138****5678", "wx13812345678": "wx138****5678", "86_13812345678": "86_138****5678",
	"008613812345678": "0086138****5678", "13812345678@wechat": "138****5678@wechat", "4155552671@sms": "41****2671@sms",
	"tel:+14155552671": "tel:+141****2671", "phone_4155552671": "phone_41****2671", "TEL4155552671": "TEL41****2671",
	"tel 555-2671": "tel 55*-***1", "ann-415.555.2671": "ann-41*.***.2671", "44_7911123456": "44_79****3456",
	"+1 (415) 555-2671": "+1 (41*) ***-2671", "(+33) 6 12 34 56 78": "(+33) 6 ** ** 56 78", "uk:020-7946-0958": "uk:020-****-0958",
	"138\u00a01234\u00a05678": "138\u00a0****\u00a05678", "138\u200b1234\u200b5678": "138\u200b****\u200b5678",
	"138–1234–5678": "138–****–5678", "138*1234*5678": "138******5678", "138****5678": "138****5678", "138/1234/5678": "138/****/5678", "[138]1234·5678": "[138]****·5678",
	"tel 138_1234_5678": "tel 138_****_5678", "1 3 8 1 2 3 4 5 6 7 8": "1 3 8 * * * * 5 6 7 8",
	"１３８１２３４５６７８": "138****5678", "＋１４１５５５５２６７１": "+141****2671", "١٣٨١٢٣٤٥٦٧٨": "138****5678",
	"𝟏𝟑𝟖𝟙𝟚𝟛𝟜⑤⑥⑦⑧": "138****5678", "13812345678-12345": "138****5678-12345", "2024-01-15 13812345678": "2024-01-15 138****5678",
	"13812345678 13912345678": "138****5678 139****5678", "1381234567813912345678": "138****5678139****5678",
	"138 1234 5678 139 1234 5678": "138 **** 5678 139 **** 5678", "415-555-2671 415-555-2672": "41*-***-2671 41*-***-2672",
	"+14155552671+442079460958": "+141****2671+4420****0958", "020 7946 0958 020 7946 0959": "020 **** 0958 020 **** 0959",
	"0412 345 678 0412 345 679": "04** **5 678 04** **5 679", "0412 345 678, 020 7946 0958": "04** **5 678, 020 **** 0958",
	"ann.lee@example.com": "a***@example.com", "ann＠example．com": "a***@example.com", "mailto:ann@example.com": "m***@example.com",
	"ann%40example.com": "a***@example.com", "ann%2540example.com": "a***@example.com", "13812345678%40qq.com": "1***@qq.com",
	"a@b.com,c@d.com": "a***@b.com,c***@d.com", "ann@b.com、cy@d.com;di@e.com": "a***@b.com、c***@d.com;d***@e.com",
	"ann@b.com.cy@d.com": "a***@b***@d.com",
	"13812345678@qq.com": "1***@qq.com", "138 1234 5678@qq.com": "138 **** 5***@qq.com",
	"ann@example.com 13812345678": "a***@example.com 138****5678", "张三13812345678 or 三@example.com": "张三138****5678 or 三***@example.com",
	"550e8400-e29b-41d4-a716-446655440000_13812345678": "550e8400-e29b-41d4-a716-446655440000_138****5678",
}

// neverMasked holds texts that stay whole as an id and as a nickname.
var neverMasked = []string{
	"", "ann", "@ann", "ann@home", "100%", "00001", "123456789", "D25122700018", "Ｄ25122700018", "U1000000001", "9007199254740993",
	"planter 9007199254740993", "2024-01-15-0001", "Class of 2019-2023", "种树人１２", "urn:forest:member:000000042", "hotel 1234567",
	"550e8400-e29b-41d4-a716-446655440000", "12345678-1234-4234-8234-123456789012", "user:a1381234-5678-41d4-a716-a13812345678",
	"0x52908400098527886e0f7030069857d2e4169ee7", "0xab13812345678cdef0123456789abcdef0123456", "5f13812345678abcdef01234",
	"01ARZ13812345678TSV4RRFFQ6",
}

func TestPhoneNumbersAndAddressesAreMaskedWhereverTheyStand(t *testing.T) {
	for text, want := range maskedAnywhere {
		id, nickname := member.MaskID(text), maskNickname(text)
		if id != want || nickname != want {
			t.Errorf("%q became the id %q and the nickname %q, want %q", text, id, nickname, want)
		}
	}
}

func TestGeneratedIDsStayWholeAndCostNoAllocation(t *testing.T) {
	for _, text := range neverMasked {
		id, nickname := member.MaskID(text), maskNickname(text)
		if id != text || nickname != text {
			t.Errorf("%q became the id %q and the nickname %q", text, id, nickname)
		}
		card := event.Card{Nickname: "种树人 7", Avatar: "https://cdn.example.com/1700000000000/7.png"}
		allocations := testing.AllocsPerRun(10, func() { member.Mask(text, card) })
		if allocations > 0 && len(text) == utf8.RuneCountInString(text) {
			t.Errorf("%q costs %v allocations", text, allocations)
		}
	}
}

func TestOtherLongNumbersAreSerialsInAnIDAndPhonesInANickname(t *testing.T) {
	for text, want := range map[string]string{
		"4155550123": "41****0123", "25122700018": "251****0018", "Ann 4155552671": "Ann 41****2671", "Ann4155552671": "Ann41****2671",
		"user_1700000000000": "user_17000****0000", "ORD-2024-000123": "ORD-20**-**0123", "7_1000000001": "7_10****0001",
		"41555526714155552672": "41****267141****2672", "4155552671_4155552672": "41****2671_41****2672",
		"138:1234:5678": "138:****:5678", "shop1_234567890": "shop1_2****7890", "1381234567820240115": "138****567820240115",
	} {
		id, nickname := member.MaskID(text), maskNickname(text)
		if id != text || nickname != want {
			t.Errorf("%q became the id %q and the nickname %q, want it whole and %q", text, id, nickname, want)
		}
	}
}

func TestAnAvatarThatHoldsWhatWasMaskedIsLeftOut(t *testing.T) {
	for _, c := range []struct {
		id, nickname, path string
		shown              bool
	}{
		{"wx_13812345678", "", "u13812345678.jpg", false},
		{"+14155552671", "", "a?tel=415%20555%202671", false},
		{"ann", "Ann 415-555-2671", "%252B14155552671", false},
		{"ann", "", "13812345678.jpg", false},
		{"Ann.Lee@example.com", "", "ann_lee.png", false},
		{"wx_ann@example.com", "", "a?u=ann%40example.com", false},
		{"mailto:ann@example.com", "", "ann.png", false},
		{"7", "x@a.org or bo@b.org", "bo.png", false},
		{"ann@example.com", "", "banner@2x.png", true},
		{"cdn@example.com", "", "7.png", true},
		{"13812345678", "", "1700000000000/5678.jpg", true},
		{"D25122700018", "Ann", "D25122700018.jpg", true},
		{"ann", "", "5f13812345678abcdef01234.jpg", true},
	} {
		_, card := member.Mask(c.id, event.Card{Nickname: c.nickname, Avatar: "https://cdn.example.com/" + c.path})
		if (card.Avatar != "") != c.shown {
			t.Errorf("%+v has the avatar %q", c, card.Avatar)
		}
	}
}

// FuzzMask puts a mobile number and an address between any two texts.
func FuzzMask(f *testing.F) {
	for text := range maskedAnywhere {
		f.Add(text, text, uint32(12345678), uint8(len(text)))
	}
	for _, text := range neverMasked {
		f.Add(text, "", uint32(len(text)), uint8(len(text)))
	}
	separators := []string{"", " ", "-", "\u00a0", "–", ".", "_", ") "}
	f.Fuzz(func(t *testing.T, before, after string, subscriber uint32, style uint8) {
		id, card := member.Mask(before, event.Card{Nickname: after, Avatar: after})
		if id != member.MaskID(before) {
			t.Errorf("the id %q is masked in two ways", before)
		}
		if utf8.ValidString(before) && !utf8.ValidString(id) || utf8.ValidString(after) && !utf8.ValidString(card.Nickname) {
			t.Errorf("%q and %q became %q and %q", before, after, id, card.Nickname)
		}

		digits, separator := fmt.Sprintf("%08d", subscriber%1e8), separators[int(style)%len(separators)]
		number := "139" + separator + digits[:4] + separator + digits[4:]
		for _, secret := range []string{number, "q.walker@example.com"} {
			text, avatar := before+" x "+secret+" x "+after, "https://example.com/"+digits+"/q.walker"
			id, byID := member.Mask(text, event.Card{Avatar: avatar})
			_, byNickname := member.Mask("", event.Card{Nickname: text, Avatar: avatar})
			for _, shown := range []string{id, byNickname.Nickname} {
				if strings.Contains(shown, " x "+secret+" x ") || byID.Avatar+byNickname.Avatar != "" {
					t.Errorf("%q is shown as %q, with the avatars %q and %q", text, shown, byID.Avatar, byNickname.Avatar)
				}
			}
		}
	})
}
