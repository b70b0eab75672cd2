package upstream

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/domain/board"
)

func TestAFullPageWithNoCursorEndsAListingOnlyIfNoRowsFollow(t *testing.T) {
	for held, want := range map[int]string{
		pageSize:     "5000 <nil>",
		pageSize + 1: "0 page 1: it has no nextCursor, but more rows follow",
	} {
		service := &script{steps: steps(func(w http.ResponseWriter, r *http.Request) {
			limit, _ := strconv.Atoi(r.FormValue("limit"))
			body(`{"rows":[`+strings.Repeat(ann+",", min(held, limit)-1)+ann+`]}`)(w, r)
		})}
		rows, err := Referral{service.client(t, time.Minute)}.Figures(t.Context(), board.Daily, day)
		if got := fmt.Sprint(len(rows), " ", err); got != want {
			t.Errorf("a service with %d rows: got %s, want %s", held, got, want)
		}
	}
}
