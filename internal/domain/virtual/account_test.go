package virtual_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/virtual"
)

func lowest(int64) int64    { return 0 }
func highest(n int64) int64 { return n - 1 }

// scores returns a patch with a name, and the amounts that are not empty.
func scores(t *testing.T, low, current, high string) virtual.Patch {
	t.Helper()
	amount := func(text string) *event.Amount {
		if text == "" {
			return nil
		}
		a, err := event.ParseAmount(text)
		if err != nil {
			t.Fatal(err)
		}
		return &a
	}
	return virtual.Patch{DisplayName: new("Oak"), MinScore: amount(low), CurrentScore: amount(current), MaxScore: amount(high)}
}

func TestANewAccountDrawsAWholeScoreFromItsRange(t *testing.T) {
	for _, c := range []struct{ low, current, high, least, most string }{
		{"1.5", "", "4.5", "2", "4"},
		{"3", "", "7", "3", "7"},
		{"1.2", "", "1.8", "1.2", "1.2"},
		{"5", "", "", "5", "5"},
		{"1", "2.5", "", "2.5", "2.5"},
	} {
		patch := scores(t, c.low, c.current, c.high)
		least, err := virtual.New(patch, time.Time{}, lowest)
		most, _ := virtual.New(patch, time.Time{}, highest)
		if err != nil || least.CurrentScore.String() != c.least || most.CurrentScore.String() != c.most {
			t.Errorf("%+v: drew from %s to %s, error %v", c, least.CurrentScore, most.CurrentScore, err)
		}
	}
}

func TestAnEditMovesTheScoreOnlyAsFarAsTheRangeRequires(t *testing.T) {
	for _, c := range []struct{ low, current, high, want string }{
		{"0", "", "99", "15"},
		{"18", "", "", "18"},
		{"", "", "12", "12"},
		{"", "21", "", "currentScore: must lie from minScore to maxScore"},
		{"21", "", "", "minScore: must not be above maxScore"},
		{"-1", "", "", "minScore: must not be negative"},
	} {
		a, err := virtual.New(scores(t, "10", "15", "20"), time.Time{}, lowest)
		if err != nil {
			t.Fatal(err)
		}
		err = a.Edit(scores(t, c.low, c.current, c.high))
		got := a.CurrentScore.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnAccountIsShownOnBuiltInBoardsOnly(t *testing.T) {
	a, err := virtual.New(virtual.Patch{DisplayName: new("Oak"), Boards: []board.Slug{"WEEKLY"}}, time.Time{}, lowest)
	if err != nil || !slices.Equal(a.Boards, []board.Slug{"weekly"}) {
		t.Errorf("boards are %v, error %v", a.Boards, err)
	}
	err = a.Edit(virtual.Patch{Boards: []board.Slug{"steps"}})
	if err == nil || !strings.HasPrefix(err.Error(), "boards: ") {
		t.Errorf("a custom board gave %v", err)
	}
}
