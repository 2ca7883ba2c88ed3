package fuzz

import (
	"fmt"
	"slices"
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
	checkProcessor  = "processor"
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
	//   - "processor": the case was saved on another kind of processor, with other checksums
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

	// The case failed on Failed of so many Tries. If those differ, so does the game from
	// one run to the next.
	Failed, Tries int
	// Advice says where to look, if the check can tell.
	Advice string
	// Detail says more, in whole lines. It may differ between machines.
	Detail string
	// Sides name the two states that Fields compares.
	Sides [2]string
	// Inputs are those of each frame from the first to Frame, by slot. Under a referee they
	// are the ones that it settled on. An input is its bytes as a packet has them,
	// so one of over 8 bytes takes several numbers in a row.
	Inputs [][]uint64
	// Origin says which run of a search dealt the case, and how far it shrank.
	Origin string

	unsummed bool // the checksums of the two states are the same
}

// alike reports whether two plays of one case failed in just the same way.
func (f *Failure) alike(other *Failure) bool {
	return f.Check == other.Check && f.Frame == other.Frame && slices.Equal(f.Fields, other.Fields)
}

const (
	adviceNoField   = "No field differs. Look for memory that Copy shares, or a Checksum that depends on more than the state."
	adviceOutside   = "Look for something that Step keeps outside the state, such as a count, a cache or a clock, or for memory that two states share."
	advicePeers     = "Rolling back on the right inputs was harmless, so look for what a wrong guess leaves behind, or for what differs between machines."
	adviceChance    = "The same inputs do not always give the same result, so Step depends on chance. Look for a range over a map, a clock, a goroutine, or a random source or variable outside the state."
	adviceProcessor = "Look for a float, or an int whose size matters. If the game or the case has changed since it was saved, delete the case's checksums."
)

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
	if f.Failed < f.Tries {
		fmt.Fprintf(&text, "  It fails %d times in %d.\n", f.Failed, f.Tries)
	}
	if f.Advice != adviceOutside { // The summary has as good as said that.
		text.WriteString("  " + f.Advice)
	}
	return strings.TrimSpace(text.String())
}
