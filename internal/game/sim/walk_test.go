package sim

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/fields"
)

// The order and the widths are in every replay, and the names in every report.
// The file is never changed.
func TestVersion1KeepsItsFields(t *testing.T) {
	s := &State{Match: Match{Version: 1, Mode: ModeArena, Players: 1, Live: [World + 1]uint8{0: 1, World: 1}}}
	var got []string
	w := walker{job: listing}
	s.walk(&w)
	for _, f := range w.fields {
		got = append(got, f.name, strconv.Itoa(reflect.TypeOf(f.value).Bits()))
	}
	want, err := os.ReadFile("testdata/version1/fields.txt")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, strings.Fields(string(want))) {
		t.Errorf("the fields are now %v", got)
	}
}

// Diff pairs fields by name.
func TestNoTwoFieldsShareAName(t *testing.T) {
	s := &State{Match: Match{Version: Version, Mode: ModeArena, Players: MaxPlayers, Live: [World + 1]uint8{2, 2, 2, 2, 2}}}
	seen := map[string]bool{}
	for _, f := range s.Fields() {
		if seen[f.Name] {
			t.Errorf("%s is used twice", f.Name)
		}
		seen[f.Name] = true
	}
}

// grown is a record to whose middle version 2 has added a field.
type grown struct {
	first, last uint8
	added       uint16
}

// walk visits the record as if it were the last of a state of the given version.
func (g *grown) walk(w *walker, version uint16) *walker {
	s := State{Match: Match{Version: version}}
	copy(w.record[:], w.bytes)
	s.walk(w)
	w.enter(0, -1)
	at := walk8(w, 0, "first", &g.first)
	if w.since(2) {
		at = walk16(w, at, "added", &g.added)
	}
	w.leave(walk8(w, at, "last", &g.last))
	return w
}

func TestAFieldIsWalkedOnlySinceTheVersionThatAddedIt(t *testing.T) {
	full := grown{first: 1, added: 0x0302, last: 4}
	for version, want := range map[uint16]struct {
		ending  string
		decoded grown
	}{
		1: {"\x01\x04", grown{first: 1, last: 4}},
		2: {"\x01\x02\x03\x04", full},
	} {
		var encoded []byte
		for _, job := range []job{hashing, encoding} {
			w := full.walk(&walker{job: job}, version)
			if encoded = w.block[:w.used]; !strings.HasSuffix(string(encoded), want.ending) {
				t.Errorf("version %d, job %d: the bytes are %x", version, job, encoded)
			}
		}
		// A reader learns the version from the bytes.
		var decoded grown
		if w := decoded.walk(&walker{job: decoding, bytes: encoded}, 0); decoded != want.decoded || w.used != len(encoded) {
			t.Errorf("version %d: read %+v from %d of %d bytes", version, decoded, w.used, len(encoded))
		}
	}

	old, young := full.walk(&walker{job: listing}, 1).listed(), full.walk(&walker{job: listing}, 2).listed()
	if got := fmt.Sprint(fields.Compare(old, young)); got != "[{version 1 2} {fighter[0].added none 770}]" {
		t.Errorf("the old differs from the new in %v", got)
	}
	if got := fmt.Sprint(fields.Compare(young, old)); got != "[{version 2 1} {fighter[0].added 770 none}]" {
		t.Errorf("the new differs from the old in %v", got)
	}
}
