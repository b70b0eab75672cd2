package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// fixture is what a released binary was given, and what it answered, while it
// wrote the store that lies beside this record. See testdata/README.md.
type fixture struct {
	// Began is when the binary first ran, and Ended when it gave the replies.
	Began, Ended time.Time
	// Batches are bodies of POST /events that it accepted whole.
	Batches []json.RawMessage
	// Imports are the arguments of each import; the first is a file of the format's folder.
	Imports [][]string
	// Messages are those of the Kafka inbox's first partition.
	Messages []string
	Replies  []recordedReply `json:"-"`
}

// recordedReply is a successful GET, made by an admin unless Member is set.
type recordedReply struct {
	Path   string
	Member string            `json:",omitempty"`
	Header map[string]string `json:",omitempty"`
	// Body has one value, or one for each line of an export.
	Body []json.RawMessage
}

// fixtureFile is the path of one of the files that a format keeps for each store.
func (s *site) fixtureFile(format, extension string) string {
	if s.databaseURL != "" {
		return filepath.Join(format, "postgres"+extension)
	}
	return filepath.Join(format, "sqlite"+extension)
}

// restore fills an empty site with a format's store, and sets the clock to when that was left.
func (s *site) restore(format string) (f fixture) {
	if s.databaseURL == "" {
		sure(0, os.WriteFile(filepath.Join(s.dataDir, "leaderboard.db"), sure(os.ReadFile(s.fixtureFile(format, ".db"))), 0o600))
	} else {
		db := s.database()
		defer db.Close()
		sure(db.ExecContext(s.t.Context(), string(sure(os.ReadFile(s.fixtureFile(format, ".sql"))))))
	}
	sure(0, json.Unmarshal(sure(os.ReadFile(s.fixtureFile(format, "-input.json"))), &f))
	f.Replies = jsonValues[recordedReply](string(sure(os.ReadFile(s.fixtureFile(format, "-replies.jsonl")))))
	s.nanos.Store(f.Ended.UnixNano())
	return f
}

func (s *server) recordReply(path, member string) recordedReply {
	s.t.Helper()
	token := adminToken
	if member != "" {
		token = as(member)
	}
	a := s.get(path, token).ok()
	reply := recordedReply{Path: path, Member: member, Header: map[string]string{}, Body: jsonValues[json.RawMessage](a.body)}
	for _, name := range []string{"X-Period", "X-Status", "X-Revision", "X-Digest", "X-Total-Count"} {
		if value := a.header.Get(name); value != "" {
			reply.Header[name] = value
		}
	}
	return reply
}

// answersAsRecorded repeats a request. The reply may have gained fields.
func (s *server) answersAsRecorded(recorded recordedReply) {
	s.t.Helper()
	got := jsonValues[any](asJSON(s.recordReply(recorded.Path, recorded.Member)))[0]
	want := jsonValues[any](asJSON(recorded))[0]
	dropNewFields(got, want)
	same(s.t, recorded.Path, asJSON(got), asJSON(want))
}

// dropNewFields removes from got, at every depth, the fields that want lacks.
func dropNewFields(got, want any) {
	switch got := got.(type) {
	case map[string]any:
		fields, _ := want.(map[string]any)
		maps.DeleteFunc(got, func(name string, _ any) bool { _, known := fields[name]; return !known })
		for name, value := range got {
			dropNewFields(value, fields[name])
		}
	case []any:
		items, _ := want.([]any)
		for i := range min(len(got), len(items)) {
			dropNewFields(got[i], items[i])
		}
	}
}

// jsonValues decodes a run of values, and keeps every digit of their numbers.
func jsonValues[T any](text string) (values []T) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for decoder.More() {
		var value T
		sure(0, decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}
