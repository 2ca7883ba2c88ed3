package processes

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/backstep-game/backstep/internal/play/match"
)

// Transcript is what a program or a page has printed. Its zero value is ready.
type Transcript struct {
	mu    sync.Mutex
	text  strings.Builder
	ended chan struct{} // nil if nothing tells
}

func (s *Transcript) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(b)
}

func (s *Transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// Clear forgets what has been printed.
func (s *Transcript) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text.Reset()
}

// Ended reports whether the program has ended, so that nothing more will come.
func (s *Transcript) Ended() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// Await returns the first match of a pattern, once there is one.
func (s *Transcript) Await(t testing.TB, pattern string) (found string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	Until(t, pattern, func() bool {
		t.Helper()
		ended := s.Ended()
		found = expression.FindString(s.String())
		if found == "" && ended {
			t.Fatalf("the program ended without printing %s", pattern)
		}
		return found != ""
	})
	return found
}

// Invite returns the first invite.
func (s *Transcript) Invite(t testing.TB) string {
	t.Helper()
	return strings.TrimSpace(s.Await(t, `https?://\S+/r/[A-Z0-9]+\S*\s`))
}

const resultStart = `{"frames":`

// Server waits for a server on loopback to say where it listens, and returns its URL.
func (s *Transcript) Server(t testing.TB) string {
	t.Helper()
	address := s.Await(t, `127\.0\.0\.1:[1-9]\d+\D`)
	return "http://" + address[:len(address)-1]
}

// HasResult reports whether a match has ended.
func (s *Transcript) HasResult() bool { return strings.Contains(s.String(), resultStart) }

// Result returns the first match's result, as --json prints it.
func (s *Transcript) Result(t testing.TB) (r match.Result) {
	t.Helper()
	if err := json.Unmarshal([]byte(s.Await(t, regexp.QuoteMeta(resultStart)+`.*\n`)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// Side is one that plays or watches a match: a Process, or a page's Transcript.
type Side interface {
	Result(t testing.TB) match.Result
}

// Agree checks that every side played all the frames, to the same state.
func Agree(t testing.TB, frames int, sides ...Side) {
	t.Helper()
	first := sides[0].Result(t)
	var routes []string
	for i, side := range sides {
		r := side.Result(t)
		if r.Frames != frames || r.Checksum != first.Checksum || len(r.Checksum) != 16 || r.Desync != nil {
			t.Fatalf("want %d frames and the checksum %s; side %d has %d frames, checksum %s, desync %v",
				frames, first.Checksum, i+1, r.Frames, r.Checksum, r.Desync)
		}
		routes = append(routes, r.Route)
	}
	t.Logf("%d frames, checksum %s on every side, routes %v", frames, first.Checksum, routes)
}
