package render

import (
	"math"
	"strconv"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
	"github.com/backstep-game/backstep/render/internal/scenery"
)

const (
	// FIGHT comes up this long before the round begins, and is gone this long
	// after, so that it hides no play.
	fightLead, fightFrames = 18, 12
	suddenFrames           = 70
	wipeFrames             = 11 // for each half of the wipe between rounds
)

// announcement is what the announcer says at a moment.
type announcement struct {
	text      []byte
	colour    paint.Colour
	size      float64
	age, left float64 // frames since it began, and until it ends
	band      bool    // on a band across the screen, or by itself
}

// announcement appends its words to buffer. They follow from the state alone, so
// no rollback can repeat them, and a result waits until it is confirmed.
func (v *View) announcement(buffer []byte) announcement {
	s, age, tuning := v.state, v.phaseAge(), &v.rules.Tuning
	call := float64(tuning.Intro) - fightLead
	switch {
	case s.Phase == sim.Intro && age >= call:
		return announcement{append(buffer, "FIGHT!"...), paint.Coral, 116, age - call, fightFrames, false}
	case s.Phase == sim.Intro:
		text := strconv.AppendInt(append(buffer, "ROUND "...), int64(s.Round), 10)
		if v.has(sim.Respawns) {
			text = strconv.AppendInt(append(buffer, "FIRST TO "...), int64(s.RoundsToWin), 10)
		} else if cue.FinalRound(s) {
			text = append(buffer, "FINAL ROUND"...)
		}
		return announcement{text, paint.Violet, 66, age - 4, call - age, true}
	case s.Phase == sim.Fight && age < fightFrames:
		return announcement{append(buffer, "FIGHT!"...), paint.Coral, 116, fightLead + age, fightFrames - age, false}
	case s.Phase == sim.Fight && v.suddenDeath() >= 0 && v.suddenDeath() < suddenFrames:
		return announcement{append(buffer, "SUDDEN DEATH"...), wound, 50, v.suddenDeath(), suddenFrames - v.suddenDeath(), true}
	case !v.settled():
		return announcement{}
	}
	half := float64(tuning.Outro) / 2
	if s.Phase == sim.Outro && age < half {
		a := announcement{colour: paint.Coral, size: 116, age: age, left: half - age}
		switch s.Ending {
		case sim.KO:
			a.text = append(buffer, "K.O."...)
		case sim.DoubleKO:
			a.text = append(buffer, "DOUBLE K.O."...)
		default:
			a.text, a.colour = append(buffer, "TIME"...), paint.Teal
		}
		return a
	}
	a := announcement{append(buffer, "DRAW"...), paint.Dusk, 64, age - half, 2*half - age, true}
	winners := s.Scorers
	if s.Phase == sim.Over {
		winners, a.age = s.Winners, half
	}
	if v.decided() {
		a.left = half
	}
	for slot := range s.Slots() {
		if !winners.Has(slot) || winners&s.Foes(slot) != 0 {
			continue
		}
		text := appendName(buffer, v.character(slot).Name)
		if team := s.Team(slot); team != 0 {
			text = strconv.AppendInt(append(buffer, "TEAM "...), int64(team), 10)
		} else if v.crowded() {
			text = v.label(buffer, slot)
		}
		a.text, a.colour = append(text, " WINS"...), v.colour(slot)
	}
	return a
}

// decided reports whether no round follows this one.
func (v *View) decided() bool {
	for _, f := range v.state.Slots() {
		if f.Marks >= v.state.RoundsToWin {
			return true
		}
	}
	return v.state.Phase == sim.Over || v.has(sim.Respawns)
}

func (v *View) drawAnnouncement(b *ui.Batch) {
	var buffer [64]byte
	a := v.announcement(buffer[:0])
	if len(a.text) == 0 || a.age < 0 {
		return
	}
	in, out := easeOut(a.age/8), easeOut(a.left/7)
	style := ui.Style{Face: ui.Display, Size: a.size, Align: ui.Centre, Colour: paint.White, Lower: paint.Gold, Fit: 820}
	place := ui.At(ui.Width/2, 150).Rotate(-0.05)
	if v.state.Phase <= sim.Fight { // A round begins with the keys listed under the health bars.
		place.Y += 8
	}
	slam := 1.3
	if !a.band && (v.state.Ending == sim.KO || v.state.Ending == sim.DoubleKO) {
		// Whoever is beaten flies up, so it stays under their feet.
		place, slam = ui.At(ui.Width/2, 478).Rotate(-0.03).Scale(0.85, 0.85), 0.5
	}
	if a.band && v.state.Phase == sim.Fight {
		place = ui.At(ui.Width/2, cardTop+cardHeight/2) // where it hides no fighter, since play goes on
	}
	defer b.Pop(b.Push(place))
	if a.band {
		height := a.size * 0.86 * in * out
		band := ui.Rect{X: -520, Y: -height / 2, W: 1040, H: height}
		b.Slab(ui.Rect{X: band.X, Y: band.Y - 5*out, W: band.W, H: height + 10*out}, 0, paint.Ink)
		b.Slab(band, 0, a.colour)
		b.Dots(band.Corners(0), [4]float64{0, 0, 0.85, 0.85}, 7, a.colour.Shadow())
		b.Bytes(a.text, 800*(in-out)-a.age*0.3+10, 0, style)
		return
	}
	// It slams down from the viewer's side of the screen, and leaves by closing up.
	size := 1 + slam*(1-in) + a.age*0.0015
	b.Push(ui.At(0, 0).Scale(size*(1.3-0.3*out), size*out))
	echo := style
	echo.Colour, echo.Lower = a.colour, a.colour
	b.Bytes(a.text, a.size*0.085, a.size*0.1, echo)
	b.Bytes(a.text, 0, 0, style)
}

// drawLines shows what each fighter of a duel says on entering, and the winner at the end.
func (v *View) drawLines(b *ui.Batch) {
	const greetingFrom, greetingFrames, turn = 16, 120, 22
	s := v.state
	for slot := 0; slot < 2 && !v.crowded(); slot++ {
		f, line, age, left := &s.Fighters[slot], "", 0.0, math.Inf(1)
		if s.Round == 1 && s.Phase <= sim.Fight {
			age = v.clock - greetingFrom - turn*float64(slot)
			line, left = v.looks[f.Character].Greeting, greetingFrames-age
		} else if f.Action == sim.Victory && v.decided() && v.settled() {
			line, age = v.looks[f.Character].Boast, float64(f.Frame)
		}
		// A fight that did not begin with its intro, as in training, has had no entrance.
		if line == "" || age <= 0 || left <= 0 || s.Phase == sim.Fight && uint32(s.PhaseFrame) > s.Frame {
			continue
		}
		d, style := side{b, 1 - 2*float64(slot)}, ui.Style{Face: ui.Bold, Size: 19, Colour: paint.Ink, Fit: 390}
		plate := ui.Rect{X: 24, Y: 432, W: min(style.Width(line), style.Fit) + 36, H: 32}
		saved := b.Push(ui.At(2*slide(min(age, left))*d.sign, 0))
		d.slab(plate.Inset(-5), paint.Ink)
		d.slab(plate.Inset(-2.5), v.colour(slot))
		d.slab(plate, paint.Cream)
		d.text(line, plate.X+18, plate.Y+plate.H/2, style)
		b.Pop(saved)
	}
}

// wipe sweeps ink across the screen, which is covered when t is a half.
func wipe(b *ui.Batch, t float64) {
	if t <= 0 || t >= 1 {
		return
	}
	r := ui.Rect{X: -130 + (t-0.5)*2500, Y: -2, W: ui.Width + 260, H: ui.Height + 4}
	b.Slab(ui.Rect{X: r.X - 50, Y: r.Y, W: 60, H: r.H}, ui.Lean, paint.Teal)
	b.Slab(ui.Rect{X: r.X + r.W - 10, Y: r.Y, W: 60, H: r.H}, ui.Lean, paint.Coral)
	b.Slab(r, ui.Lean, paint.Ink)
}

// superBy returns the slot whose super has stopped the match, or -1.
func (v *View) superBy() int {
	for slot := range v.state.Slots() {
		f := &v.state.Fighters[slot]
		if v.state.Freeze > 0 && f.Action == sim.Attack && f.Frame == 1 && v.character(slot).Moves[f.Move].Freeze > 0 {
			return slot
		}
	}
	return -1
}

// freeze returns the frames for which a slot's super has stopped the match, and those left.
func (v *View) freeze(slot int) (age, left float64) {
	left = float64(v.state.Freeze) + 1 - v.fraction
	return float64(v.character(slot).Moves[v.state.Fighters[slot].Move].Freeze) + 1 - left, left
}

// drawSpotlight puts the stage out of mind during a super's flash or a KO.
func (v *View) drawSpotlight(b *ui.Batch) {
	slot, ground, rays := v.superBy(), paint.Ink, paint.Gold
	var strength float64
	switch {
	case slot >= 0 && v.show.strength > 0:
		return
	case slot >= 0:
		age, left := v.freeze(slot)
		strength, rays = 0.94*paint.Clamp(min(age/3, left/4)), paint.Violet
	case v.state.Slowed(v.rules) && v.settled():
		strength, ground = 0.88*paint.Clamp((float64(v.rules.Tuning.SlowMotion)-v.phaseAge())/16), paint.Hex(0xc21f4b)
		for slot = len(v.state.Slots()) - 1; slot > 0 && v.state.Fighters[slot].Health > 0; {
			slot--
		}
	default:
		return
	}
	if v.ReduceFlashing {
		strength, ground = strength*0.4, paint.Ink
	}
	b.Fill(ui.Screen.Inset(-scenery.Margin), ground.Fade(strength))
	centre := v.camera.World().Apply(v.actors[slot].pos.Add(pt(0, 100)))
	b.Rays(centre, 1200, 16, v.clock*0.008, rays.Fade(strength*0.36))
}

// drawCutIn shows the face of whoever is making a super, and its name.
func (v *View) drawCutIn(b *ui.Batch) {
	slot := v.superBy()
	if slot < 0 {
		return
	}
	age, left := v.freeze(slot)
	f, colour := &v.state.Fighters[slot], v.colour(slot)
	d, height := side{b, float64(f.Facing)}, 112*easeOut(age/5)*easeOut(left/4)
	defer b.Pop(b.Push(ui.At(ui.Width/2, 446).Rotate(-0.05*d.sign).Move(-ui.Width/2, 0)))
	band := ui.Rect{X: -40, Y: -height / 2, W: ui.Width + 80, H: height}
	b.Slab(band, 0, colour)
	b.Dots(band.Corners(0), [4]float64{0, 0, 0.9, 0.9}, 8, colour.Shadow())
	for i := range 14 {
		x := 1200 - math.Mod(noise(1, i)*1500+age*(45+40*noise(2, i)), 1500)
		b.Slab(d.rect(ui.Rect{X: x, Y: band.Y + height*0.96*noise(3, i), W: 120 + 160*noise(4, i), H: 2.5}), 0, paint.Cream.Fade(0.6))
	}
	const size = 200
	corners := band.Corners(0)
	b.Cropped(v.actors[slot].body.face(figure.Shout, size), ui.At(d.x(40+170*easeOut(age/7)+age*0.7), -6).Scale(size*d.sign, size), ui.Plain, corners[:]...)
	b.Frame(band, 0, 9, paint.Ink)
	b.Frame(band, 0, 3, paint.Cream)
	b.Push(ui.At(0, 0).Scale(1, height/112))
	d.text(v.character(slot).Moves[f.Move].Name, 400+500*(1-easeOut(age/8))-age*0.5, 0,
		ui.Style{Face: ui.Display, Size: 66, Colour: paint.White, Lower: paint.Gold, Fit: 520})
}
