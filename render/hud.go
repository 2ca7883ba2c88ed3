package render

import (
	"math"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
)

const (
	comboFrames   = 70 // that a finished combo's count stays up
	calloutFrames = 55
)

// wound is the part of a health bar that has just been lost.
var wound = paint.Hex(0xe5294f)

// hud is what the HUD remembers, by slot.
type hud [sim.MaxPlayers]struct {
	trail float64 // the health that the bar showed before the combo, from 0 to 1
	hurt  float64 // frames left of the portrait's wince

	// The combo that this fighter is taking, or last took:
	hits, damage int
	by           int     // the slot that hit them
	sinceHit     float64 // frames
	comboLeft    float64

	// What this fighter just did:
	callout     string
	calloutID   uint32
	calloutLeft float64
}

func (h *hud) start(c *cue.Cue) {
	say := ""
	switch {
	case c.Counter:
		say = "COUNTER"
	case c.Punish:
		say = "PUNISH"
	case c.Kind == sim.EventBreak:
		say = "THROW BREAK"
	case c.Kind == sim.EventShock:
		say = "ESCAPE"
	case c.IsBackstep():
		say = "BACKSTEP"
	}
	if own := &h[c.Slot]; say != "" {
		own.callout, own.calloutID, own.calloutLeft = say, c.ID, calloutFrames-float64(c.Late)
	}
	if target := &h[c.Target]; c.Kind == sim.EventHit || c.Kind == sim.EventSlam {
		target.by, target.sinceHit, target.hurt = int(c.Slot), float64(c.Late), 26-float64(c.Late)
	}
}

func (h *hud) takeBack(c *cue.Cue) {
	if own := &h[c.Slot]; own.calloutID == c.ID {
		own.calloutLeft = 0
	}
	if target := &h[c.Target]; c.Kind == sim.EventHit || c.Kind == sim.EventSlam {
		target.comboLeft, target.hurt = 0, 0
	}
}

func (h *hud) update(rules *sim.Rules, s *sim.State, elapsed float64) {
	for slot := range s.Slots() {
		f, own := &s.Fighters[slot], &h[slot]
		own.sinceHit += elapsed
		own.hurt -= elapsed
		own.comboLeft -= elapsed
		own.calloutLeft -= elapsed
		if f.Combo == 0 || s.Phase != sim.Fight && own.sinceHit > comboFrames {
			own.trail -= elapsed * 0.008
		}
		own.trail = max(own.trail, healthShare(rules, f))
		if f.Combo >= 2 && (s.Phase == sim.Fight || own.sinceHit < 10) {
			own.hits, own.damage, own.comboLeft = int(f.Combo), int(f.ComboDamage), comboFrames
		}
		if s.Players == 2 {
			own.by = 1 - slot
		}
	}
}

func healthShare(rules *sim.Rules, f *sim.Fighter) float64 {
	return paint.Clamp(float64(f.Health) / float64(rules.Characters[f.Character].Health))
}

// side lays out one player's HUD as if it were on the left.
type side struct {
	*ui.Batch
	sign float64 // 1 on the left, -1 on the right
}

func (d side) x(x float64) float64 { return ui.Width/2 + (x-ui.Width/2)*d.sign }
func (d side) lean() float64       { return -ui.Lean * 1.5 * d.sign }

func (d side) rect(r ui.Rect) ui.Rect {
	r.X = min(d.x(r.X), d.x(r.X+r.W))
	return r
}

func (d side) slab(r ui.Rect, c paint.Colour) { d.Slab(d.rect(r), d.lean(), c) }

// part draws a band across a slab, between two shares of its height.
func (d side) part(r ui.Rect, from, to float64, c paint.Colour) {
	d.slab(ui.Rect{X: r.X + ui.Lean*1.5*r.H*((from+to)/2-0.5), Y: r.Y + r.H*from, W: r.W, H: r.H * (to - from)}, c)
}

func (d side) text(text string, x, y float64, s ui.Style) float64 {
	return d.Text(text, d.x(x), y, d.style(s))
}

func (d side) style(s ui.Style) ui.Style {
	if d.sign < 0 {
		s.Align = ui.Right - s.Align
	}
	return s
}

// corner returns a slot's side and the transform to its place. With more than
// two players the HUD is smaller, and the third and fourth go below.
func (v *View) corner(b *ui.Batch, slot int) (side, ui.Affine) {
	d := side{b, 1 - 2*float64(slot%2)}
	if v.state.Players <= 2 {
		return d, ui.At(0, 0)
	}
	return d, ui.At(d.x(0), 80*float64(slot/2)).Scale(0.72, 0.72).Move(-d.x(0), 0)
}

func (v *View) drawHUD(b *ui.Batch) {
	s := v.state
	// Portraits come first, together, because each is on a texture of its own.
	for slot := range s.Slots() {
		d, place := v.corner(b, slot)
		saved := b.Push(place)
		frame := ui.Rect{X: 24, Y: 14, W: 70, H: 68}
		d.slab(frame.Inset(-5.5), paint.Ink)
		d.slab(frame.Inset(-3.5), paint.Cream)
		v.art.framedFace(b, v.character(slot), v.palette(slot), v.mood(slot), d.rect(frame), d.lean(), d.sign, paint.Player(slot))
		b.Pop(saved)
	}
	for slot := range s.Slots() {
		d, place := v.corner(b, slot)
		saved := b.Push(place)
		v.drawHealth(d, slot)
		if s.Players > 2 {
			b.Push(ui.At(d.x(140), 92).Scale(0.75, 0.75).Move(-d.x(70), -505))
		}
		v.drawMeter(d, slot)
		v.drawStocks(d, slot, 86, 490, 9)
		b.Pop(saved)
		v.drawCombo(b, slot)
		v.drawCallout(d, slot)
	}
	v.drawTimer(b)
	v.drawNet(b)
}

func (v *View) mood(slot int) figure.Mood {
	switch f := &v.state.Fighters[slot]; {
	case f.Health <= 0 && (v.settled() || f.Action == sim.KnockedOut):
		return figure.Out
	case f.Action == sim.Victory:
		return figure.Happy
	case v.hud[slot].hurt > 0:
		return figure.Hurt
	}
	return figure.Calm
}

func (v *View) drawHealth(d side, slot int) {
	f := &v.state.Fighters[slot]
	bar := ui.Rect{X: 100, Y: 22, W: 328, H: 25}
	d.slab(bar.Inset(-5.5), paint.Ink)
	d.slab(bar.Inset(-3), paint.Cream)
	d.slab(bar.Inset(-1.5), paint.Ink)
	d.slab(bar, paint.Night)
	// Health drains toward the timer.
	upTo := func(share float64) ui.Rect {
		return ui.Rect{X: bar.X + bar.W*(1-share), Y: bar.Y, W: bar.W * share, H: bar.H}
	}
	share, colour := healthShare(v.rules, f), paint.Gold
	if share > 0 {
		share = max(share, 0.008)
	}
	if share <= 0.25 {
		if colour = ember; !v.ReduceFlashing {
			colour = ember.Mix(paint.Gold, 0.35+0.35*math.Sin(v.clock/7))
		}
	}
	d.slab(upTo(v.hud[slot].trail), wound)
	d.slab(upTo(share), colour)
	d.part(upTo(share), 0.66, 1, colour.Mix(paint.Coral, 0.3))
	d.part(upTo(share), 0.1, 0.24, colour.Mix(paint.White, 0.65))

	name := ui.Style{Face: ui.Display, Size: 21, Fit: 130}
	x := 118 + d.text(v.character(slot).Name, 116, 66, name)
	d.text(v.moment.names[slot], x+10, 66, ui.Style{Face: ui.Bold, Size: 14, Outline: true, Colour: paint.Player(slot).Light(), Fit: 370 - x - 10})

	marks, pitch := int(f.Marks), min(22, 66/float64(v.state.RoundsToWin))
	if v.state.Phase >= sim.Outro && !v.settled() && v.state.Scorers.Has(slot) && (v.state.Phase == sim.Outro || v.state.Ending == sim.Forfeit) {
		marks--
	}
	for i := range int(v.state.RoundsToWin) {
		at := pt(d.x(420-pitch*float64(i)), 66)
		diamond(d.Batch, at, 11, paint.Ink)
		diamond(d.Batch, at, 7.5, paint.Dusk)
		if i < marks {
			diamond(d.Batch, at, 8, paint.Gold)
			diamond(d.Batch, at, 3.5, paint.White)
		}
	}
}

func diamond(b *ui.Batch, at paint.Pt, r float64, c paint.Colour) {
	b.Poly(c, at.Add(pt(0, -r)), at.Add(pt(r, 0)), at.Add(pt(0, r)), at.Add(pt(-r, 0)))
}

func (v *View) drawMeter(d side, slot int) {
	meter := float64(v.state.Fighters[slot].Meter) / sim.MeterBar
	lit, count := paint.Violet, paint.Mist
	if meter >= 1 {
		count = paint.Cream
	}
	if meter == sim.MaxMeter/sim.MeterBar {
		lit = lit.Mix(paint.White, 0.2+0.15*math.Sin(v.clock/8))
	}
	for i := range sim.MaxMeter / sim.MeterBar {
		cell := ui.Rect{X: 70 + 66*float64(i), Y: 510, W: 60, H: 12}
		d.slab(cell.Inset(-3.5), paint.Ink)
		if meter >= float64(i+1) {
			d.slab(cell.Inset(-1.2), paint.Cream)
			d.slab(cell, lit)
			d.part(cell, 0.12, 0.4, lit.Light())
			continue
		}
		d.slab(cell, paint.Night)
		cell.W *= paint.Clamp(meter - float64(i))
		d.slab(cell, paint.Violet.Mix(paint.Night, 0.3))
	}
	at := pt(d.x(42), 510)
	diamond(d.Batch, at, 26, paint.Ink)
	diamond(d.Batch, at, 22, paint.Dusk.Mix(lit, math.Floor(paint.Clamp(meter))))
	d.Number(int(meter), at.X, at.Y, ui.Style{Face: ui.Display, Size: 28, Align: ui.Centre, Colour: count})
}

// secondsLeft rounds up, so that a clock shows 0 only when time is out.
func (v *View) secondsLeft() int { return (int(v.state.Timer) + sim.FrameRate - 1) / sim.FrameRate }

func (v *View) drawTimer(b *ui.Batch) {
	const x = ui.Width / 2
	for i, c := range [3]paint.Colour{paint.Ink, paint.Cream, paint.Night} {
		in := [3]float64{0, 2.5, 4.2}[i]
		b.Poly(c, pt(x-50+in*1.4, 10+in), pt(x+50-in*1.4, 10+in), pt(x+31-in, 68-in*0.7), pt(x, 80-in*1.1), pt(x-31+in, 68-in*0.7))
	}
	style := ui.Style{Face: ui.Display, Size: 44, Align: ui.Centre, Lower: paint.Gold.Light(), Fit: 62}
	if v.state.RoundFrames == 0 {
		b.Text("∞", x, 40, style)
		return
	}
	seconds := v.secondsLeft()
	if seconds <= 10 {
		style.Colour, style.Lower = paint.Coral.Light(), paint.Coral
	}
	b.Number(seconds, x-1, 40, style)
}

// slide returns how far off the screen's side a label is that has this many frames left.
func slide(left float64) float64 { return -260 * (1 - easeOut(left/8)) }

// drawCombo counts the hits that a fighter is taking, on the side of whoever deals them.
func (v *View) drawCombo(b *ui.Batch, victim int) {
	own := &v.hud[victim]
	if own.comboLeft <= 0 {
		return
	}
	d, _ := v.corner(b, own.by)
	y := 186 + 130*float64(own.by/2)
	defer b.Pop(b.Push(ui.At(slide(own.comboLeft)*d.sign, y)))
	band := ui.Rect{X: -20, Y: -2, W: 190, H: 26}
	d.slab(band.Inset(-3), paint.Ink)
	d.slab(band, paint.Player(own.by))
	pop := 1 + 0.45*(1-easeOut(own.sinceHit/7))
	b.Number(own.hits, d.x(60), -6, ui.Style{Face: ui.Display, Size: 68 * pop, Align: ui.Centre, Colour: paint.White, Lower: paint.Gold})
	d.text("HITS", 104, 10, ui.Style{Face: ui.Display, Size: 24})
	var buffer [24]byte
	text := append(strconv.AppendInt(buffer[:0], int64(own.damage), 10), " damage"...)
	b.Bytes(text, d.x(172), 39, d.style(ui.Style{Face: ui.Bold, Size: 15, Outline: true, Align: ui.Right}))
}

func (v *View) drawCallout(d side, slot int) {
	own := &v.hud[slot]
	if own.calloutLeft <= 0 {
		return
	}
	colour := paint.Gold
	switch own.callout {
	case "PUNISH":
		colour = paint.Coral.Light()
	case "BACKSTEP", "ESCAPE":
		colour = v.colour(slot).Light()
	case "THROW BREAK":
		colour = paint.Lime
	}
	defer d.Pop(d.Push(ui.At(slide(min(own.calloutLeft, 3+calloutFrames-own.calloutLeft))*d.sign, 256+130*float64(slot/2))))
	style := ui.Style{Face: ui.Display, Size: 23, Colour: colour, Bare: true}
	band := ui.Rect{X: -20, Y: -14, W: style.Width(own.callout) + 58, H: 28}
	d.slab(band, paint.Ink)
	d.slab(ui.Rect{X: band.X + band.W + 4, Y: band.Y, W: 6, H: band.H}, colour)
	d.text(own.callout, 24, 0, style)
}

func (v *View) drawNet(b *ui.Batch) {
	net := v.moment.net
	if net == (Net{}) {
		return
	}
	var buffer [96]byte
	text := strconv.AppendInt(append(buffer[:0], "ping "...), net.Ping.Round(time.Millisecond).Milliseconds(), 10)
	text = strconv.AppendInt(append(text, " ms · delay "...), int64(net.Delay), 10)
	text = strconv.AppendInt(append(text, " · rollback "...), int64(net.Rollback), 10)
	width := 264.0
	if net.Route != "" {
		text = append(append(text, " · "...), net.Route...)
		width += 12 + 6*float64(min(len(net.Route), 20))
	}
	bars := 3 - min(2, int(max(net.Ping, 0)/(80*time.Millisecond)))
	if net.Slow {
		text, width, bars = append(text, " · link too slow"...), width+90, 1
	}
	left := (ui.Width - width) / 2
	b.Slab(ui.Rect{X: left, Y: 519, W: width, H: 22}, ui.Lean, paint.Ink.Fade(0.85))
	for i := range 3 {
		c, height := paint.Dusk, 4+3*float64(i)
		if i < bars {
			c = [...]paint.Colour{paint.Coral, paint.Gold, paint.Lime}[bars-1]
		}
		b.Fill(ui.Rect{X: left + 12 + 4*float64(i), Y: 534 - height, W: 3, H: height}, c)
	}
	b.Bytes(text, left+31, 529.5, ui.Style{Size: 13, Fit: width - 38})
}
