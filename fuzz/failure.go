package fuzz

import (
	"fmt"
	"strings"
)

// The names of the checks, which are stored in cases.
const (
	checkInvariant  = "invariant"
	checkResimulate = "resimulate"
	checkPeers      = "peers"
	checkInputs     = "inputs"
	checkProtocol   = "protocol"
	checkLiveness   = "liveness"
	checkSpectator  = "spectator"
	checkSymmetry   = "symmetry"
	checkPanic      = "panic"
)

// Failure is a check that did not hold.
type Failure struct {
	// Check is its name. A later release may add to these:
	//
	//   - "invariant": [Target.Invariant] returned an error
	//   - "resimulate": a second run or a rollback, on the same inputs, gave another state
	//   - "peers": a peer confirmed a state that the offline run does not have
	//   - "inputs": a peer confirmed an input that its player did not give
	//   - "protocol": a session refused an honest packet, saw a false desync or was dropped
	//   - "liveness": a peer got no further, or could not drop in, on a working network
	//   - "spectator": a spectator saw another state, or stopped
	//   - "panic": the game or a session panicked
	//
	// The checks of a [Match] give names of their own.
	Check string
	// Frame is where it failed.
	Frame int
	// Summary says what went wrong, for people.
	Summary string
	// Fields are the first 50 places where two states differ, if the check
	// compared any. They are found by reflection, and include unexported fields.
	Fields []Field
	// Case is the match as JSON, to keep and give to [Repro]. Every later release
	// reads it.
	Case []byte
	// CaseFrames is the length of that match.
	CaseFrames int

	// Detail says more, in whole lines. It may differ between machines.
	Detail string
	// Sides name the two states that Fields compares.
	Sides [2]string
	// Inputs are those of each frame from 1 to Frame, by slot. Under a referee they
	// are the ones that it settled on. An input is its bytes as a packet has them,
	// so one of over 8 bytes takes several numbers in a row.
	Inputs [][]uint64
	// Origin says which run of a search dealt the case, and how far it shrank.
	Origin string
}

// Field is a part of the state that has two values.
type Field struct {
	Name    string // its path, such as "runners[2].speed"
	Offline string // its value in a plain run, with no network or rollback
	Other   string // its value where the check failed
}

// String gives the whole account, over several lines.
func (f *Failure) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the %s check fails at frame %d: %s\n%s", f.Check, f.Frame, f.Summary, f.Detail)
	for _, field := range f.Fields {
		fmt.Fprintf(&text, "  %s is %s, and offline %s\n", field.Name, field.Other, field.Offline)
	}
	if f.Check == checkResimulate && len(f.Fields) == 0 {
		text.WriteString("  No field differs. Look for memory that Copy shares, or a Checksum that depends on more than the state.\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}
