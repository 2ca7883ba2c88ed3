package render

import (
	"math"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
	"github.com/backstep-game/backstep/render/internal/scenery"
	public "github.com/backstep-game/backstep/sim"
)

// moment is a Frame with its states opened.
type moment struct {
	current, previous, ghosts *sim.State
	setup                     *sim.Setup // may be nil
	fraction                  float64
	confirmed                 int // the last frame that no rollback can change
	names                     [sim.MaxPlayers]string
	net                       Net
}

// ofSameMatch opens a state, or returns nil unless it has the rules, the stage and
// the fighters of the current one.
func ofSameMatch(s *public.State, current *opaque.Parts) *sim.State {
	if s == nil {
		return nil
	}
	other := opaque.Open((*opaque.State)(s))
	alike := func(a, b sim.Fighter) bool { return a.Character == b.Character }
	if other.Rules != current.Rules || other.State.Stage != current.State.Stage || !slices.EqualFunc(other.State.Slots(), current.State.Slots(), alike) {
		return nil
	}
	return &other.State
}

// View is what is remembered from one picture of a match to the next: the camera,
// sparks and health trails. The zero View has art of its own.
type View struct {
	Options
	// Names are the players' own, by slot. Any may be empty or left out.
	Names []string

	art   *atlas
	rules *sim.Rules
	cues  cue.Tracker
	err   error
	shown bool // the last Draw was of the match, and not of the loading bar

	// The moment being drawn:
	moment   moment
	state    *sim.State
	previous *sim.State
	fraction float64
	clock    float64 // in frames
	drawn    uint32  // the Frame of the last state drawn
	round    uint8   // and its Round; 0 before the first
	still    int     // how many times running this moment has been drawn again

	camera  scenery.Camera
	smooth  smoother
	actors  [sim.MaxPlayers]actor
	effects effects
	hud     hud
	show    show
	figures []*figure.Figure // by character
	looks   []look.Fighter   // likewise
	shots   [][]shotStyle    // by character and shot
	boxes   []sim.Outline
}

// useRules starts afresh if a state has other rules than the last had.
func (v *View) useRules(rules *sim.Rules) {
	if rules == v.rules {
		return
	}
	*v = View{
		Options: v.Options, Names: v.Names, art: v.art,
		rules: rules, shots: shotStyles(rules), boxes: make([]sim.Outline, 0, 2*sim.PoolSize),
	}
	for i := range rules.Characters {
		v.figures = append(v.figures, figure.New(&rules.Characters[i]))
		v.looks = append(v.looks, look.DecodeFighter(rules.Characters[i].Look))
	}
}

func (v *View) draw(b *ui.Batch, f *moment) {
	v.art.Want(b.Scale())
	v.update(f)
	s, stage := v.state, &v.rules.Stages[v.state.Stage]
	set := v.art.need(subject{kind: ofStage, look: stage.Look}, nil).set
	fx := v.art.need(subject{kind: ofEffects}, nil).effects
	v.shown = v.findBodies() && set != nil && fx != nil
	if !v.shown {
		b.Loading(v.art.Progress(), 0)
		return
	}

	cam, seconds := v.camera, v.clock/sim.FrameRate
	screen := b.Push(ui.At(v.shake()).Move(v.shift(), 0).Mul(v.lean()))
	drawStage(b, set, stage, cam, seconds)
	v.drawSpotlight(b)
	v.drawShow(b, fx)
	shaken := b.Push(cam.World())
	v.drawFighters(b)
	if v.has(sim.Weapons) {
		v.drawGear(b, fx)
		v.drawPickups(b, fx)
	}
	v.drawShots(b, fx)
	v.drawEffects(b, fx)
	if v.Boxes {
		v.drawBoxes(b)
	}
	b.Pop(shaken)
	set.Front(b, cam, seconds)
	b.Pop(screen)

	if flash := v.flash(); flash > 0 {
		b.Fill(ui.Screen, paint.Cream.Fade(flash))
	}
	if !v.HideHUD {
		if v.crowded() || v.has(sim.Respawns|sim.Weapons) {
			v.drawArenaHUD(b, fx)
		} else {
			v.drawHUD(b)
		}
		v.drawLines(b)
		v.drawCutIn(b)
		v.drawAnnouncement(b)
	}
	if s.Phase == sim.Intro && s.Round > 1 {
		wipe(b, 0.5+v.phaseAge()/wipeFrames/2)
	} else if s.Phase == sim.Outro && !v.decided() {
		wipe(b, 0.5-(float64(v.rules.Tuning.Outro)-v.phaseAge())/wipeFrames/2)
	}
}

// update moves everything that the view remembers on to a new moment.
func (v *View) update(f *moment) {
	s := f.current
	v.moment, v.state, v.previous, v.fraction = *f, s, s, 1
	if p := f.previous; p != nil && p.Frame+1 == s.Frame && p.Round == s.Round {
		v.previous, v.fraction = p, paint.Clamp(f.fraction)
	}
	clock := float64(s.Frame) + v.fraction
	elapsed := max(0, clock-v.clock)
	cut := s.Round != v.round || s.Frame < v.drawn || elapsed > sim.FrameRate/2
	if v.still++; clock != v.clock {
		v.still = 0
	}
	v.clock, v.drawn, v.round = clock, s.Frame, s.Round
	if cut {
		v.effects, v.hud, elapsed = effects{}, hud{}, 0
		v.smooth = smoother{last: s.Frame}
	}

	v.effects.age(elapsed, s.Slowed(v.rules))
	start, stop := v.cues.Poll(f.confirmed)
	for i := range stop {
		v.effects.takeBack(stop[i].ID)
		v.hud.takeBack(&stop[i])
	}
	for i := range start {
		v.effects.start(&start[i])
		v.hud.start(&start[i])
	}
	for slot := range s.Slots() {
		pos := v.between(v.previous.Fighters[slot].Pos, s.Fighters[slot].Pos)
		if v.NoSmoothing {
			v.smooth.offsets[slot] = paint.Pt{}
		}
		v.actors[slot].pos = pos.Add(v.smooth.offsets[slot])
	}
	v.smooth.decay(elapsed)
	v.show = v.findShow()
	v.follow(elapsed, cut)
	v.hud.update(v.rules, s, elapsed)
}

// between returns where a thing is drawn that moved between the two states. One
// that jumped, as in a Backstep, is not drawn on the way.
func (v *View) between(from, to fixed.Vec) paint.Pt {
	const jump = 70
	a, z := point(from), point(to)
	if z.Sub(a).Len() > jump {
		return z
	}
	return a.Lerp(z, v.fraction)
}

// mayFlash reports whether a blow may whiten its victim or the screen. In a
// match that is paused or stepped by hand, the white would stay and hide them.
func (v *View) mayFlash() bool { return !v.ReduceFlashing && v.still < 2 }

// phaseAge returns the frames spent in the state's phase.
func (v *View) phaseAge() float64 { return max(0, float64(v.state.PhaseFrame)+v.fraction-1) }

// settled reports whether the round's result is confirmed.
func (v *View) settled() bool {
	return v.state.Phase >= sim.Outro && cue.Settled(v.state, v.moment.confirmed)
}

// has reports whether the match's mode has any of the features.
func (v *View) has(features sim.Feature) bool { return v.state.Mode.Has(features) }

// crowded reports whether the mode is for more than two, who are then told apart
// by number and colour.
func (v *View) crowded() bool { return v.state.Mode.Info().MaxPlayers > 2 }

func (v *View) palette(slot int) int { return gameart.Palette(v.moment.setup, v.state, slot) }

func (v *View) character(slot int) *sim.Character {
	return &v.rules.Characters[v.state.Fighters[slot].Character]
}

func point(p fixed.Vec) paint.Pt  { return pt(p.X.Float(), p.Y.Float()) }
func pt(x, y float64) paint.Pt    { return paint.Pt{X: x, Y: y} }
func easeOut(t float64) float64   { t = 1 - paint.Clamp(t); return 1 - t*t*t }
func tint(c paint.Colour) ui.Tint { return ui.Tint{Colour: c} }

// approach returns the share of a gap that closes in some frames, at a rate for one.
func approach(rate, frames float64) float64 { return 1 - math.Pow(1-rate, frames) }
