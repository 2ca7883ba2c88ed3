package sim

import (
	"strconv"
	"strings"
)

// Mode is a kind of match. A stage is made for one. Code asks what a mode has,
// and never which it is, so that a new one is a constant and a row of Info.
type Mode uint8

// The modes. Their numbers are stored, so a new one goes last. The zero Mode is
// played when none is asked for.
const (
	ModeDuel Mode = iota
	ModeArena

	// ModeCount is the number of modes.
	ModeCount
)

// Info is the table of modes. A released row's Has never changes, since
// recordings hold only the mode's number. A mode that does not exist has nothing.
//
// It is a switch, and ModeInfo has four small fields, so that the compiler turns
// Has into a test of the mode's number: a step and a checksum ask on every frame.
func (m Mode) Info() ModeInfo {
	switch m {
	case ModeDuel:
		return ModeInfo{Name: "duel", MaxPlayers: 2, Usual: Goal{2, 60}}
	case ModeArena:
		return ModeInfo{Name: "arena", MaxPlayers: 4, Usual: Goal{5, 180}, Has: Platforming | Weapons | Teams | Respawns}
	}
	return ModeInfo{}
}

// ModeInfo is a row of the table of modes.
type ModeInfo struct {
	Name       string // as a stage file and --mode give it
	MaxPlayers uint8  // the most that the game offers; the least is always 2
	Usual      Goal
	Has        Feature
}

// Goal is what ends a match, as a Setup's RoundsToWin and RoundSeconds.
type Goal struct {
	ToWin   uint8
	Seconds uint16
}

// Feature is a set of the things that a mode can have.
type Feature uint8

// The features.
const (
	// Platforming is a stage with walls and a ceiling, and the ways to get about
	// it: running, steering in the air, a second jump and dropping through a
	// platform. Without it fighters always face an opponent.
	Platforming Feature = 1 << iota
	// Weapons are pickups: things to aim and fire, shields and medkits. They need
	// Platforming, whose walls keep their shots in.
	Weapons
	// Teams lets players share a side and a score.
	Teams
	// Respawns is scoring by KOs, in one round in which the fallen come back, with
	// sudden death for a tie. Without it the last side standing takes each round.
	Respawns

	// Analog is the features that read how far the stick is tilted.
	Analog = Platforming | Weapons
	// keepsGear is the features that use State.Arena and Rules.Arena.
	keepsGear = Platforming | Weapons | Teams | Respawns
)

// Has reports whether the mode has any of the features.
func (m Mode) Has(features Feature) bool { return m.Info().Has&features != 0 }

// HasAll reports whether the mode has every one of the features.
func (m Mode) HasAll(features Feature) bool { return m.Info().Has&features == features }

func (m Mode) String() string {
	if m >= ModeCount {
		return strconv.Itoa(int(m))
	}
	return m.Info().Name
}

// Title returns the name as a heading has it.
func (m Mode) Title() string {
	name := m.String()
	return strings.ToUpper(name[:1]) + name[1:]
}

// Setup returns the mode's usual set-up for some players on one of its stages.
func (m Mode) Setup(stage uint8, players ...Player) Setup {
	usual := m.Info().Usual
	return Setup{Stage: stage, Players: players, RoundsToWin: usual.ToWin, RoundSeconds: usual.Seconds}
}

// Modes is a list of modes.
type Modes []Mode

// ModesWith returns the modes that have all of some features: for none, every mode.
func ModesWith(features Feature) (modes Modes) {
	for mode := range ModeCount {
		if mode.HasAll(features) {
			modes = append(modes, mode)
		}
	}
	return modes
}

// Names returns the name of each mode.
func (modes Modes) Names() (names []string) {
	for _, mode := range modes {
		names = append(names, mode.String())
	}
	return names
}

// String lists the modes for a sentence, such as "duel or arena".
func (modes Modes) String() string {
	names := modes.Names()
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}
