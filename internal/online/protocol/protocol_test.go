package protocol

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

var ours = Versions{Protocol: Version, Rollback: 1, Sim: 1, Edition: 1}

// samples has a message of each kind.
func samples() []Message {
	rude := Person{Run: 1, Place: 1, Name: "\x1b]0;x\a\u202e" + strings.Repeat("é ", 40)}
	start := Start{Number: 1, Format: json.RawMessage(`{}`), Setup: json.RawMessage(`[1]`), Seats: []Person{{}, rude}, Delay: 2}
	roster := Roster{Seats: 2, Members: []Member{{Person: rude, Seat: 1, Silent: 1}, {Person: Person{Place: 4}, Seat: NoSeat}}, Replay: "matches/a.bsr"}
	return []Message{
		&Hello{Versions: ours, Run: 1, Name: rude.Name}, &Ping{Serial: 1}, &Pong{Serial: 1}, &Bye{Cause: "lost"},
		&Selection{Ready: true}, &roster, &Departure{Person: rude}, &start, &View{Start: start},
		&Resume{Roster: roster, Match: &start}, &Past{Piece{Data: []byte("abc"), Last: true}}, &Gone{Seat: 2}, &Done{Match: 1},
		&Mods{}, &Talk{From: rude, Text: rude.Name}, &Order{Remove: &rude, House: &evening.Rules{FirstTo: 2}}, &Skip{Person: rude}, &Handover{Roster: &roster},
		&Watching{Match: 1}, &Seating{Seats: start.Seats, Epoch: 9},
		&Checksums{First: 1, Sums: []uint64{1 << 63}}, &Evidence{}, &Received{}, &Feed{Data: []byte("abc")},
	}
}

func TestEveryKindIsRead(t *testing.T) {
	read := map[string]bool{}
	for _, sample := range samples() {
		m, err := Decode(Encode(sample), ours)
		if err != nil || m.Kind() != sample.Kind() {
			t.Fatalf("%s gave %v, %v", Encode(sample), m, err)
		}
		read[m.Kind()] = true
	}
	for _, kind := range Kinds() {
		if !read[kind] {
			t.Errorf("there is no sample of %q", kind)
		}
	}
}

func names(m Message) (all []string) {
	switch m := m.(type) {
	case *Hello:
		return []string{m.Name}
	case *Departure:
		return []string{m.Person.Name}
	case *View:
		return names(&m.Start)
	case *Resume:
		if all = names(&m.Roster); m.Match != nil {
			all = append(all, names(m.Match)...)
		}
	case *Roster:
		for _, member := range m.Members {
			all = append(all, member.Name)
		}
	case *Seating:
		return names(&Start{Seats: m.Seats})
	case *Start:
		for _, person := range m.Seats {
			all = append(all, person.Name)
		}
	}
	return all
}

func FuzzDecode(f *testing.F) {
	for _, sample := range samples() {
		f.Add(Encode(sample))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := Decode(data, ours)
		if m == nil {
			return
		}
		if again, err := Decode(Encode(m), ours); len(Encode(m)) <= MaxBytes && (err != nil || !bytes.Equal(Encode(again), Encode(m))) {
			t.Fatalf("%s did not survive a round trip: %v", Encode(m), err)
		}
		for _, name := range names(m) {
			if utf8.RuneCountInString(name) > plaintext.MaxPlayerName || strings.ContainsAny(name, "\x1b\a\n\u202e") {
				t.Fatalf("%q is not short and plain", name)
			}
		}
	})
}

func TestDecodeRefuses(t *testing.T) {
	const seats = `"seats":[{},{"place":1}]`
	if _, err := Decode([]byte(`{"start":{`+seats+`,"delay":16}}`), ours); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		``, `[]`, `{"ping":{},"pong":{}}`, `{"selection":{"picks":-1}}`, `{"gone":{"seat":8}}`, `{"selection":{"couch":4}}`,
		`{"start":{` + seats + `,"delay":17}}`, `{"start":{` + seats + `,"delay":-1}}`, `{"start":{"seats":[{"run":1},{"run":2}]}}`, `{"start":{}}`,
		`{"roster":{"seats":4,"members":[{"seat":4}]}}`, `{"roster":{"seats":4,"members":[{"place":36}]}}`, `{"roster":{"seats":4,"members":[{},{"place":1}]}}`,
		`{"roster":{"seats":2,"members":[{"seat":1,"selection":{"couch":1}}]}}`, `{"roster":{"seats":9}}`, `{"seating":{}}`, string(Encode(&Hello{Versions: ours})),
		`{"roster":{"replay":"a?b"}}`, `{"checksums":{"first":-5}}`,
		`{"checksums":{"sums":[` + strings.Repeat("1,", MaxChecksums) + `1]}}`,
		string(Encode(&Hello{Versions: ours, Run: 1, Frames: -1})),
		strings.Repeat("[", 20000), `{"ping":{}}` + strings.Repeat(" ", MaxBytes),
	} {
		if _, err := Decode([]byte(text), ours); err == nil {
			t.Errorf("%.60s was accepted", text)
		}
	}
}

func TestARecordingArrivesWholeUpToItsLimit(t *testing.T) {
	for size, fits := range map[int]bool{0: true, pieceBytes + 1: true, MaxRecording: true, MaxRecording + 1: false} {
		var (
			transfer Transfer
			err      error
		)
		for _, piece := range Pieces(1, make([]byte, size)) {
			err = transfer.Add(&piece)
		}
		if (err == nil) != fits || fits && (!transfer.Whole || len(transfer.Data) != size || transfer.Add(&Piece{}) == nil) {
			t.Errorf("%d bytes came as %d, with %v", size, len(transfer.Data), err)
		}
	}
}
