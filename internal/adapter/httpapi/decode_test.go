package httpapi

import (
	"fmt"
	"testing"
)

func TestDecodingIsStrictAndNamesTheField(t *testing.T) {
	for body, want := range map[string]string{
		`{"count":1}`:                        "{1 old [7 8]}",
		`{"count":0,"note":null,"id":5}`:     "{0  [7 8]}",
		`{"count":1,"days":null}`:            "{1 old [7 8]}",
		`{"count":1,"note":"n","days":[3]}`:  "{1 n [3]}",
		`{"count":null}`:                     "count: is required",
		`{"Count":1}`:                        "count: is required",
		`{"count":"1"}`:                      "count: cannot be the string given; see /swagger/ for its type",
		`{"count":1,"zone":null,"Note":"n"}`: `"Note": is not a field of this request`,
		`null`:                               "the body must be a JSON object",
		`{"count":1} {}`:                     "the body must be a JSON object",
	} {
		days := []int{7, 8}
		request := struct {
			Count int    `json:"count" body:"required"`
			Note  string `json:"note" body:"clearable"`
			Days  []int  `json:"days,omitempty"`
		}{Note: "old", Days: days}
		fields, err := parseObject([]byte(body))
		if err == nil {
			err = fields.decode(&request, "id")
		}
		got := fmt.Sprint(request)
		if err != nil {
			got = err.Error()
		}
		if got != want || days[0] != 7 {
			t.Errorf("%s: got %s, want %s; the earlier slice is now %v", body, got, want, days)
		}
	}
}
