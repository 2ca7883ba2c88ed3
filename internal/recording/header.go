package recording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/inputbytes"
	"github.com/backstep-game/backstep/internal/text/jsonfile"
	"github.com/backstep-game/backstep/internal/text/newer"
)

// formatVersion is the newest version of both forms. Version 2 added timelines and
// other games, and a file with neither is still written as version 1.
const formatVersion = 2

// Header says what was played. Its text comes from a file, so make it safe before showing it.
type Header struct {
	Sim   int             `json:"sim,omitzero"` // the version of Backstep's rules
	Setup json.RawMessage `json:"setup,omitzero"`
	// Names are the players', by slot. A header that was read has one, perhaps empty, for each.
	Names    []string  `json:"names,omitempty"`
	Date     time.Time `json:"date,omitzero"`
	Snapshot bool      `json:"snapshot,omitzero"` // a Start follows
	Maker    Maker     `json:"maker,omitzero"`
	Game     Game      `json:"game,omitzero"`

	// Rules are Backstep's, packed. Start is the first state, in the game's own encoding.
	Rules []byte `json:"-"`
	Start []byte `json:"-"`
	// Timed says that the recording may have a timeline.
	Timed bool `json:"-"`
}

// Maker is the program that made a recording.
type Maker struct {
	Build     string `json:"build"`
	System    string `json:"system"`
	Processor string `json:"processor"`
	Slots     []int  `json:"slots,omitempty"` // that were played there, online
}

// ThisMaker describes the running program.
var ThisMaker = sync.OnceValue(func() Maker {
	m := Maker{Build: "(devel)", System: runtime.GOOS, Processor: runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		m.Build = cmp.Or(build.Main.Version, m.Build)
	}
	return m
})

// String is empty for a recording that does not say.
func (m Maker) String() string {
	if m.System == "" {
		return ""
	}
	return fmt.Sprintf("%s on %s/%s", m.Build, m.System, m.Processor)
}

// Game is the shape of a recording's frames. Backstep's own has no Name and is not
// stored, since it follows from the rules.
type Game struct {
	Name      string            `json:"name"`
	Version   int               `json:"version"`
	Players   int               `json:"players"`
	Input     []inputbytes.Part `json:"input"`
	FrameTime time.Duration     `json:"frame_ns"`
	// First is the frame that the recording starts from, and Checksum is of its state.
	First    int `json:"first"`
	Checksum Sum `json:"checksum"`
}

// IsZero reports whether it is Backstep.
func (g Game) IsZero() bool { return g.Name == "" }

func (g *Game) inputBytes() (size int) {
	for _, part := range g.Input {
		size += part.Bytes
	}
	return size
}

// Validate refuses a shape that no recording can have.
func (g *Game) Validate() error {
	for _, part := range g.Input {
		if err := jsonfile.Within("the size of a part of an input", part.Bytes, 1, 8); err != nil {
			return err
		}
	}
	return cmp.Or(
		jsonfile.Within("the number of players", g.Players, 1, maxPlayers),
		jsonfile.Within("the size of an input", g.inputBytes(), 1, inputbytes.Max),
		jsonfile.Within("the first frame", g.First, 0, MaxFrames),
		jsonfile.Within("the frame time, in microseconds,", int(min(max(g.FrameTime, 0), time.Minute).Microseconds()), 1, 10_000_000),
	)
}

// Sum is a checksum, which as text is 16 hex digits.
type Sum uint64

func (s Sum) String() string { return fmt.Sprintf("%016x", uint64(s)) }

// MarshalText writes the digits.
func (s Sum) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads up to 16.
func (s *Sum) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*s = Sum(n)
	return err
}

func (h *Header) version() int {
	if h.Timed || !h.Game.IsZero() {
		return 2
	}
	return 1
}

// CheckVersion refuses a version that does not exist yet, or never will.
func CheckVersion(what string, have, newest int) error {
	if have < 1 {
		return fmt.Errorf("%w: there is no %s version %d", ErrDamaged, what, have)
	}
	return newer.Check(what, have, newest)
}
