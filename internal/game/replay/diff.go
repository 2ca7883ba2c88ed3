package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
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
const leadUp = sim.FrameRate

// Difference is where two recordings, A and B, part.
type Difference struct {
	// Frame is the first whose inputs or checksums differ. It is 0 if the rules
	// differ but no frame shows it.
	Frame int
	Cause Cause
	// ChecksumA and ChecksumB are those of Frame.
	ChecksumA, ChecksumB uint64

	// Fields are those that differ at FieldsFrame. That is Frame if both its
	// states can be had, and otherwise the next frame at which they can. If there
	// is none, Fields is empty.
	Fields      []sim.Difference
	FieldsFrame int
	// Header lists what differs in the set-ups and the rulesets.
	Header []sim.Difference
	// InputsA and InputsB are those of the last second, oldest first, up to and
	// including Frame.
	InputsA, InputsB [][]sim.Input
}

// Diff returns the first difference between two recordings, or nil if they have
// the same rules and agree on every frame that both hold. It is an error if both
// have frames, but none in common.
func Diff(a, b *Replay) (*Difference, error) {
	first, last := max(a.First(), b.First()), min(a.Last(), b.Last())
	if first > last {
		return nil, fmt.Errorf("no frame in common: one has frames %d to %d and the other %d to %d",
			a.First(), a.Last(), b.First(), b.Last())
	}
	// Frame 0 is not in a recording: a set-up that differs shows at frame 1.
	frame, sameStart := first, a.Checksum(first) == b.Checksum(first)
	if sameStart || first == 0 && last > 0 {
		frame++
		for frame <= last && a.Checksum(frame) == b.Checksum(frame) && slices.Equal(a.Inputs(frame), b.Inputs(frame)) {
			frame++
		}
	}
	d := &Difference{Cause: CauseState, Header: diffJSON("setup", a.Setup, b.Setup)}
	switch {
	case a.Rules.Hash() != b.Rules.Hash():
		d.Cause = CauseRules
		d.Header = append(d.Header, diffJSON("rules", a.Rules, b.Rules)...)
		if frame > last {
			return d, nil
		}
	case frame > last:
		return nil, nil
	case sameStart && !slices.Equal(a.Inputs(frame), b.Inputs(frame)):
		d.Cause = CauseInput
	}
	d.Frame, d.ChecksumA, d.ChecksumB = frame, a.Checksum(frame), b.Checksum(frame)
	d.InputsA, d.InputsB = a.inputsOver(first, frame), b.inputsOver(first, frame)
	d.findFields(a, b, last)
	return d, nil
}

// inputsOver returns the inputs that led to frame, going no further back than first.
func (r *Replay) inputsOver(first, frame int) (inputs [][]sim.Input) {
	for f := max(first, frame-leadUp) + 1; f <= frame; f++ {
		inputs = append(inputs, r.Inputs(f))
	}
	return inputs
}

func (d *Difference) findFields(a, b *Replay, last int) {
	frames := []int{d.Frame}
	for _, k := range slices.Concat(a.keyframes, b.keyframes) {
		if d.Frame < k.frame && k.frame <= last {
			frames = append(frames, k.frame)
		}
	}
	slices.Sort(frames)
	cursorA, cursorB := a.Cursor(), b.Cursor()
	for _, frame := range slices.Compact(frames) {
		if a.Checksum(frame) == b.Checksum(frame) {
			continue
		}
		if stateA, stateB := cursorA.recorded(frame), cursorB.recorded(frame); stateA != nil && stateB != nil {
			d.Fields, d.FieldsFrame = sim.Diff(stateA, stateB), frame
			return
		}
	}
}

// diffJSON compares two values by the names under which they are stored.
func diffJSON[T sim.Setup | *sim.Rules](name string, a, b T) (found []sim.Difference) {
	textA, _ := json.Marshal(a) // Both came from JSON.
	textB, _ := json.Marshal(b)
	return diffRaw(found, name, textA, textB)
}

func diffRaw(found []sim.Difference, path string, a, b json.RawMessage) []sim.Difference {
	if string(a) == string(b) {
		return found
	}
	var objectA, objectB map[string]json.RawMessage
	if json.Unmarshal(a, &objectA) == nil && json.Unmarshal(b, &objectB) == nil {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(objectA)), maps.Keys(objectB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if key != "name" && key != "look" && key != "pose" { // These are not rules, and not in the hash.
				found = diffRaw(found, path+"."+key, objectA[key], objectB[key])
			}
		}
		return found
	}
	var listA, listB []json.RawMessage
	if json.Unmarshal(a, &listA) == nil && json.Unmarshal(b, &listB) == nil {
		if len(listA) != len(listB) {
			found = append(found, sim.Difference{Field: path, A: describe(a), B: describe(b)})
		}
		for i := range min(len(listA), len(listB)) {
			found = diffRaw(found, fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])
		}
		return found
	}
	return append(found, sim.Difference{Field: path, A: describe(a), B: describe(b)})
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
