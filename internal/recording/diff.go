package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/fields"
)

// Cause says what parted first.
type Cause string

// The causes.
const (
	// CauseInput is a player's input that differs, after frames that agree.
	CauseInput Cause = "input"
	// CauseRules is a ruleset that differs. It did so before any frame.
	CauseRules Cause = "rules"
	// CauseState is a state that differs under the same rules and inputs: a
	// desync, or another set-up.
	CauseState Cause = "state"
)

// leadUp is how many frames of inputs a Difference shows.
const leadUp = 60

// Difference is where two recordings, A and B, part.
type Difference struct {
	// Frame is the first whose inputs, checksums or stored states differ. It is 0 if
	// only the Header does.
	Frame     int
	FrameTime time.Duration // 0 for a sixtieth of a second
	Cause     Cause
	// ChecksumA and ChecksumB are those of Frame.
	ChecksumA, ChecksumB uint64

	// Fields are those that differ at FieldsFrame. That is Frame if both its
	// states can be had, and otherwise the next frame at which they can. If there
	// is none, Fields is empty.
	Fields      []fields.Difference
	FieldsFrame int
	// Header lists what differs in the set-ups and the rules.
	Header []fields.Difference
	// InputsA and InputsB are those of the last second, oldest first, up to and
	// including Frame. Legend explains their words.
	InputsA, InputsB [][]Input
	Legend           []string
}

// Input is one slot's on one frame, for people.
type Input struct{ Word, Hex string }

// Title names the recording's game.
func (h *Header) Title() string { return cmp.Or(h.Game.Name, "Backstep") }

// Diff returns the first difference between two recordings, or nil if they have the
// same rules and set-up, and agree on every frame that both hold. It is an error if
// they are of two games, or have no frame in common.
func Diff(a, b *Recording) (*Difference, error) {
	first, last := max(a.First(), b.First()), min(a.Last(), b.Last())
	switch {
	case !strings.EqualFold(a.Game.Name, b.Game.Name):
		return nil, fmt.Errorf("they are of two games: %.40q and %.40q", a.Title(), b.Title())
	case first > last:
		return nil, fmt.Errorf("no frame in common: one has frames %d to %d and the other %d to %d",
			a.First(), a.Last(), b.First(), b.Last())
	}
	d := &Difference{Cause: CauseState, Header: diffSetups(a, b)}
	if rules, differ := a.Code.DiffRules(b.Code); differ {
		d.Cause, d.Header = CauseRules, append(d.Header, rules...)
	}
	frame, parted := firstApart(a, b, first, last)
	switch {
	case parted:
	case d.Cause == CauseRules || d.Header != nil:
		return d, nil
	default:
		return diffStored(a, b), nil
	}
	if d.Cause == CauseState && a.Checksum(first) == b.Checksum(first) && !sameInputs(a, b, frame) {
		d.Cause = CauseInput
	}
	d.Place(a, b, frame)
	d.findFields(a, b, last)
	return d, nil
}

func diffSetups(a, b *Recording) []fields.Difference {
	setupA, setupB := a.Setup, b.Setup
	if !a.Game.IsZero() { // A log may have had the case of its letters changed.
		setupA, setupB = bytes.ToLower(setupA), bytes.ToLower(setupB)
	}
	found := DiffJSON("setup", setupA, setupB)
	if found == nil && a.Game.Players != b.Game.Players {
		return []fields.Difference{{Field: "players", A: fmt.Sprint(a.Game.Players), B: fmt.Sprint(b.Game.Players)}}
	}
	return found
}

func firstApart(a, b *Recording, first, last int) (frame int, found bool) {
	sameStart := a.Checksum(first) == b.Checksum(first)
	// Frame 0 has no line in a log, so a start that differs is placed at a frame that has.
	for frame := first + 1; frame <= last && (sameStart || first == 0); frame++ {
		if a.Checksum(frame) != b.Checksum(frame) || !sameInputs(a, b, frame) {
			return frame, true
		}
	}
	return first, !sameStart
}

func sameInputs(a, b *Recording, frame int) bool {
	same := a.Game.Players == b.Game.Players
	for slot := 0; same && slot < a.Game.Players; slot++ {
		same = bytes.Equal(a.Input(frame, slot), b.Input(frame, slot))
	}
	return same
}

// diffStored finds a field that the game's checksum misses.
func diffStored(a, b *Recording) *Difference {
	listA, listB := a.Code.NewLister(), b.Code.NewLister()
	for _, s := range a.States {
		n := StatesThrough(b.States, s.Frame)
		if n == 0 || b.States[n-1].Frame != s.Frame || bytes.Equal(b.States[n-1].Data, s.Data) {
			continue
		}
		if d := (&Difference{Cause: CauseState}); d.compare(s.Frame, listA(s.Frame), listB(s.Frame)) && d.Fields != nil {
			d.Place(a, b, s.Frame)
			return d
		}
	}
	return nil
}

// Place sets the difference's frame, with what two recordings hold of it.
func (d *Difference) Place(a, b *Recording, frame int) {
	d.Frame, d.FrameTime, d.Legend = frame, a.Game.FrameTime, a.Code.Legend()
	d.ChecksumA, d.ChecksumB = a.Checksum(frame), b.Checksum(frame)
	for f := max(a.First(), b.First(), frame-leadUp) + 1; f <= frame; f++ {
		d.InputsA, d.InputsB = append(d.InputsA, a.inputsOf(f)), append(d.InputsB, b.inputsOf(f))
	}
}

func (r *Recording) inputsOf(frame int) (inputs []Input) {
	for slot := range r.Game.Players {
		input := r.Input(frame, slot)
		inputs = append(inputs, Input{r.Code.Word(input), hexOf(input)})
	}
	return inputs
}

func (d *Difference) findFields(a, b *Recording, last int) {
	frames := []int{d.Frame}
	for _, s := range slices.Concat(a.States, b.States) {
		if d.Frame < s.Frame && s.Frame <= last {
			frames = append(frames, s.Frame)
		}
	}
	slices.Sort(frames)
	listA, listB := a.Code.NewLister(), b.Code.NewLister()
	for _, frame := range slices.Compact(frames) {
		if a.Checksum(frame) != b.Checksum(frame) && d.compare(frame, listA(frame), listB(frame)) {
			return
		}
	}
}

// compare reports whether both states could be had.
func (d *Difference) compare(frame int, a, b []fields.Field) bool {
	if a == nil || b == nil {
		return false
	}
	d.Fields, d.FieldsFrame = fields.Compare(a, b), frame
	return true
}

// DiffJSON compares two values by the names under which they are stored, but for some keys.
func DiffJSON(path string, a, b json.RawMessage, ignored ...string) (found []fields.Difference) {
	if string(a) == string(b) {
		return found
	}
	var objectA, objectB map[string]json.RawMessage
	if json.Unmarshal(a, &objectA) == nil && json.Unmarshal(b, &objectB) == nil {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(objectA)), maps.Keys(objectB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if !slices.Contains(ignored, key) {
				found = append(found, DiffJSON(path+"."+key, objectA[key], objectB[key], ignored...)...)
			}
		}
		return found
	}
	var listA, listB []json.RawMessage
	if json.Unmarshal(a, &listA) == nil && json.Unmarshal(b, &listB) == nil {
		if len(listA) != len(listB) {
			found = append(found, fields.Difference{Field: path, A: describe(a), B: describe(b)})
		}
		for i := range min(len(listA), len(listB)) {
			found = append(found, DiffJSON(fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i], ignored...)...)
		}
		return found
	}
	return append(found, fields.Difference{Field: path, A: describe(a), B: describe(b)})
}

func describe(value json.RawMessage) string {
	var list []json.RawMessage
	switch {
	case len(value) == 0:
		return "unset"
	case json.Unmarshal(value, &list) == nil:
		return fmt.Sprintf("list of %d", len(list))
	}
	return string(value)
}
