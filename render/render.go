// Package render draws a match of Backstep on an Ebitengine image: the stage, the
// fighters, their effects and the HUD. The game draws its own fights with it.
//
// Make a [View] for the match. Call [View.Step] after each [sim.State.Step], and
// [View.Draw] whenever a picture is wanted. The package reads states and never
// changes one, plays no sound and reads no input.
//
// All its motion runs on the match's own clock, so a paused match stands still
// and a replay looks as the match did. Once the art is painted, neither Step nor
// Draw allocates. There are no image files: the art is painted from what the rules
// say of each fighter and stage, and a later release may paint it differently.
package render

import (
	"errors"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/sim"
)

// Art holds the sprite sheets, which take a second or two to paint. That happens in
// the background as views draw, and again if their image changes much in size.
// Views that share an Art belong to one goroutine, and should draw at one size.
type Art gameart.Art

// NewArt returns an Art with nothing painted yet.
func NewArt() *Art { return (*Art)(gameart.Hide(newAtlas())) }

// Options are choices about drawing. The zero value is the usual game.
type Options struct {
	ReduceShake    bool // the camera keeps still, and so does a fighter who is hit
	ReduceFlashing bool // no white frames, and supers darken the stage less
	NoSmoothing    bool // show a rollback's corrections at once
	Boxes          bool // show pushboxes, hurtboxes and hitboxes
	HideHUD        bool // and the announcements

	// Shift moves the stage to the right by up to this many 960ths of the image's
	// width, as far as it can with everyone in view. What it uncovers on the left is
	// for the caller to draw over.
	Shift float64
}

// Frame is one moment of a match, to be drawn. Only Current must be set.
type Frame struct {
	Current *sim.State
	// Previous is a copy of the state one step before Current, and Fraction how far
	// from it to Current to draw, from 0 to 1. They smooth the motion on a display
	// that is not of 60 Hz. Without Previous, Current itself is drawn.
	Previous *sim.State
	Fraction float64
	// Predicted is how many of the latest frames a rollback could still change. A KO
	// or a result is not announced while it is among them.
	Predicted int
	Net       Net
	// Ghosts is another state of the same match, such as a referee's. Its fighters
	// are drawn as silhouettes behind their own.
	Ghosts *sim.State
}

// Net is what the HUD says of the connection. If it is zero, nothing.
type Net struct {
	Ping     time.Duration
	Delay    int    // frames
	Rollback int    // frames
	Route    string // a word or two, such as "relay"; may be empty
	Slow     bool   // the link is too slow for the match
}

// NewView returns a view that draws with some art, or with art of its own for nil.
// It notices a rematch, a seek or other rules by itself.
func NewView(art *Art) *View {
	if art == nil {
		art = new(Art)
	}
	if *art == (Art{}) {
		*art = *NewArt()
	}
	return &View{art: gameart.Open((*gameart.Art)(art)).(*atlas)}
}

// Step tells the view of the step that s has just taken, whose events become sparks
// and shakes. Call it after every step. With rollback, call it after resimulated
// ones too: each spark still starts once, and one that did not happen is taken back.
func (v *View) Step(s *sim.State) {
	parts := v.open(s)
	if parts == nil {
		return
	}
	v.cues.Step(int(parts.State.Frame), parts.Events)
	v.smooth.step(&parts.State)
}

// Draw covers dst with a moment of the match, or with a loading bar while the art
// is first painted. The picture is 16:9, and is stretched to any other shape.
func (v *View) Draw(dst *ebiten.Image, f Frame) {
	current := v.open(f.Current)
	if current == nil {
		return
	}
	m := moment{
		current: &current.State, previous: ofSameMatch(f.Previous, current), ghosts: ofSameMatch(f.Ghosts, current),
		fraction: f.Fraction, confirmed: int(current.State.Frame) - f.Predicted, net: f.Net, setup: current.Setup,
	}
	copy(m.names[:], v.Names)

	if b := v.art.gameBatch; b != nil {
		v.draw(b, &m)
		return
	}
	if v.art.ownBatch == nil {
		v.art.ownBatch = ui.NewBatch()
	}
	b := v.art.ownBatch
	b.Begin(dst)
	v.draw(b, &m)
	b.End()
}

// Ready reports whether the art is all painted, at the size of the last Draw. Until
// then, keep drawing: a program that saves one picture should wait for this.
func (v *View) Ready() bool { return v.shown && v.art.Sharp() }

// Err returns why the last Step or Draw did nothing, such as a zero [sim.State], or nil.
func (v *View) Err() error { return v.err }

// open readies the view for a state and returns what is in it, or else nil.
func (v *View) open(s *sim.State) *opaque.Parts {
	v.err = nil
	if s == nil || opaque.Open((*opaque.State)(s)).Rules == nil {
		v.err = errors.New("render: a State must come from sim.NewState or a recording, or be a copy of one that did")
		return nil
	}
	if v.art == nil {
		v.art = newAtlas()
	}
	parts := opaque.Open((*opaque.State)(s))
	v.useRules(parts.Rules)
	return parts
}
