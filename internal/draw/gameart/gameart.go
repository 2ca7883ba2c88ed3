// Package gameart is what the game shares with the public package render and
// other programs do not: the pictures that menus show, the game's batch, and its
// own states as public ones. It draws nothing itself.
package gameart

import (
	"slices"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/sim"
	public "github.com/backstep-game/backstep/sim"
)

// Art is the underlying type of render.Art.
type Art struct{ sheets Sheets }

// Hide returns the Art of some sheets.
func Hide(sheets Sheets) *Art { return &Art{sheets} }

// Open returns the sheets of an Art.
func Open(a *Art) Sheets { return a.sheets }

// Sheets are the sprite sheets of a render.Art, which are painted in the background.
type Sheets interface {
	// DrawInto has each render.View of this art add to a batch that the caller
	// begins and ends, so that a fight and what is over it share their draw calls.
	DrawInto(b *ui.Batch)

	// Want keeps the painting going, of whatever is being drawn, for a window of this many
	// pixels to a unit of the virtual screen. Call it every frame; it never waits. When the
	// window's size changes much, the old sheets serve until the new ones are done.
	Want(scale float64)
	// Prepare, called after Want, uses spare time to paint what a ruleset may come to
	// need. It reports whether all of that is done.
	Prepare(rules *sim.Rules) (done bool)
	// Hurry lets painting take most of a browser's one thread, for while there is
	// only a loading bar to draw.
	Hurry(hurry bool)
	// CanShow reports whether a match can be drawn yet, and has Want paint what it
	// lacks before anything else.
	CanShow(rules *sim.Rules, setup *sim.Setup, s *sim.State) bool
	// Progress returns how much of the match that is being drawn has been painted, from 0 to 1.
	Progress() float64
	// Sharp reports whether all that is being drawn has been painted for this window.
	Sharp() bool

	// Portrait draws a fighter's face in a frame that leans by lean, over a backing colour.
	Portrait(b *ui.Batch, c *sim.Character, palette int, r ui.Rect, lean float64, backing paint.Colour)
	// Fighter draws a fighter by themselves with their feet at x, y, at zoom screen
	// units to a stage unit. Of f it reads Action, Stance, Move, Frame and Facing, so
	// the zero Fighter stands at rest, facing right. They breathe with the time in seconds.
	Fighter(b *ui.Batch, c *sim.Character, palette int, f sim.Fighter, x, y, zoom, seconds float64)
	// Stage covers the screen with an empty stage, seen by a camera that drifts with the time in seconds.
	Stage(b *ui.Batch, stage *sim.Stage, seconds float64)
	// Thumbnail draws a small picture of a stage, in a frame. About 320 by 180 is sharpest.
	Thumbnail(b *ui.Batch, stage *sim.Stage, r ui.Rect, seconds float64)
}

// Palette returns which of their character's colours, from 0 to 3, the fighter in a
// slot wears: the one that they chose or, if an earlier slot wears that, the next that
// is free. With no set-up nobody has chosen.
func Palette(setup *sim.Setup, s *sim.State, slot int) int {
	var chosen [sim.MaxPlayers]sim.Player
	for i := range slot + 1 {
		chosen[i].Character = s.Fighters[i].Character
		if setup != nil && i < len(setup.Players) {
			chosen[i].Colour = setup.Players[i].Colour
		}
	}
	return LastPalette(chosen[:slot+1])
}

// LastPalette is Palette for the last of some players.
func LastPalette(players []sim.Player) (palette int) {
	var worn [sim.MaxPlayers]sim.Player
	for i, player := range players {
		worn[i] = sim.Player{Character: player.Character, Colour: player.Colour % look.Colours}
		for slices.Contains(worn[:i], worn[i]) {
			worn[i].Colour = (worn[i].Colour + 1) % look.Colours
		}
		palette = int(worn[i].Colour)
	}
	return palette
}

// Snapshot is room for a copy of one of the game's states, in the form that render takes.
type Snapshot struct {
	Setup *sim.Setup // for the players' colours; may be nil
	state opaque.State
}

// Of copies a state, and returns it with the events of the step that led to it.
// The copy is only for drawing, and lasts until the next call. For nil it is nil.
func (c *Snapshot) Of(rules *sim.Rules, s *sim.State, events []sim.Event) *public.State {
	if s == nil {
		return nil
	}
	parts := opaque.Open(&c.state)
	parts.Rules, parts.Setup, parts.Events = rules, c.Setup, events
	s.CopyTo(&parts.State)
	return (*public.State)(&c.state)
}
