package match

import (
	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// Options is what a player decides before any match. Only Rules must be set.
type Options struct {
	Rules *sim.Rules
	// LocalDelay is the input delay of a local match, to try how one feels.
	LocalDelay int
	// Frames, if positive, ends each match for everyone at that frame.
	Frames int

	// Recordings is where matches are recorded. If it is nil they are not.
	Recordings recorder.Store
	// Background runs whatever waits for a disk.
	Background background.Start
	// OnResult, if set, is called for each match once it has ended, however it did,
	// and its files are complete or have been given up on.
	OnResult func(Result)

	// Step, if set, stands in for sim.Step. It is how a test plants a desync.
	Step func(*sim.Rules, *sim.State, []sim.Input, *sim.Scratch)
}

// Bot says how a seat that no person holds is played.
type Bot struct {
	Seed  uint64
	Level bot.Level
}
