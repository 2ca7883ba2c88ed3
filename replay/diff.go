package replay

import (
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/sim"
)

// Cause says what parted first.
type Cause string

// The causes, as "backstep replay diff --json" spells them.
const (
	// CauseRules is rules that differ, art aside.
	CauseRules = Cause(recording.CauseRules)
	// CauseInput is a player's input that differs, after frames that agree.
	CauseInput = Cause(recording.CauseInput)
	// CauseState is a state that differs under the same rules and inputs: a
	// desync, or another set-up.
	CauseState = Cause(recording.CauseState)
)

// Difference is where two recordings, A and B, part.
type Difference struct {
	// Frame is the first whose inputs or checksums differ. It is 0 if the rules
	// or the set-ups differ but no frame shows it.
	Frame int
	Cause Cause
	// Fields are those of the states that differ at FieldsFrame. That is Frame if
	// both its states are stored or can be reached by playing, and otherwise the
	// next frame for which they are. If there is none, Fields is empty.
	Fields      []sim.Difference
	FieldsFrame int
	// Header lists what differs in the set-ups and the rules.
	Header []sim.Difference
}

// Verify plays the recording again, and compares every checksum and every stored
// state. It returns nil if all agree, and otherwise the first difference, with the
// recording as A and this run as B.
func (r *Replay) Verify() *Difference {
	if r.inner == nil {
		return &Difference{Cause: CauseRules}
	}
	return difference(r.inner.Verify())
}

// Diff returns the first difference between two recordings, or nil if they have
// the same rules and set-up, and agree on every frame that both hold. It is an error if they
// have no frame in common.
func Diff(a, b *Replay) (*Difference, error) {
	if a == nil || b == nil || a.inner == nil || b.inner == nil {
		return nil, errNotRead
	}
	d, err := recording.Diff(a.inner.Recording, b.inner.Recording)
	return difference(d), err
}

func difference(found *recording.Difference) *Difference {
	if found == nil {
		return nil
	}
	d := &Difference{Frame: found.Frame, Cause: Cause(found.Cause), FieldsFrame: found.FieldsFrame}
	for _, field := range found.Fields {
		d.Fields = append(d.Fields, sim.Difference(field))
	}
	for _, field := range found.Header {
		d.Header = append(d.Header, sim.Difference(field))
	}
	return d
}
