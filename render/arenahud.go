package render

import (
	"strconv"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const cardTop, cardHeight = 9, 50

// card returns a slot's place in the row along the top of an arena. Two players
// take the places beside the clock.
func (v *View) card(slot int) ui.Rect {
	if v.state.Players <= 3 {
		slot++
	}
	return ui.Rect{X: [...]float64{12, 224, 534, 746}[slot], Y: cardTop, W: 202, H: cardHeight}
}

// drawArenaHUD goes through the slots once for each texture that it needs.
func (v *View) drawArenaHUD(b *ui.Batch, fx *effectArt) {
	s := v.state
	b.Gradient(ui.Rect{W: ui.Width, H: 72}, paint.Ink, paint.Ink.Fade(0))
	for slot := range s.Slots() {
		v.drawCard(b, fx, slot)
	}
	for slot := range s.Slots() {
		r := v.card(slot)
		r.W = 50
		v.art.framedFace(b, v.character(slot), v.palette(slot), v.mood(slot), r, ui.Lean, 1, v.colour(slot))
	}
	for slot := range s.Slots() {
		r := v.card(slot)
		var buffer [64]byte
		b.Bytes(v.label(buffer[:0], slot), r.X+60, r.Y+10, ui.Style{Face: ui.Bold, Size: 13, Colour: v.colour(slot).Light(), Fit: 102})
		b.Number(s.Score(slot), r.X+r.W-19, r.Y+25, ui.Style{Face: ui.Display, Size: 36, Align: ui.Centre, Lower: paint.Gold, Fit: 28})
		if v.gone(slot) {
			b.Slab(r.Inset(-1), ui.Lean, paint.Ink.Fade(0.7))
			b.Text("LEFT", r.X+r.W/2, r.Y+25, ui.Style{Face: ui.Display, Size: 24, Align: ui.Centre, Colour: paint.Mist})
		} else if s.Fighters[slot].Health > 0 {
			v.drawTag(b, slot)
		}
	}
	v.drawClock(b)
	v.drawNet(b)
}

// label appends a slot's number and who is in it.
func (v *View) label(buffer []byte, slot int) []byte {
	name := v.moment.names[slot]
	if name == "" {
		name = v.character(slot).Name
	}
	return appendName(append(buffer, 'P', '1'+byte(slot), ' '), name)
}

// appendName appends a name, cut short if it would have to be drawn too small to
// read, or would not leave the buffer some room.
func appendName(buffer []byte, name string) []byte {
	const mostLetters, mostBytes = 16, 40
	letters := 0
	for i := range name {
		if letters++; letters > mostLetters || i > mostBytes {
			return append(append(buffer, name[:i]...), "…"...)
		}
	}
	return append(buffer, name...)
}

func (v *View) drawCard(b *ui.Batch, fx *effectArt, slot int) {
	f, gear, r := &v.state.Fighters[slot], &v.state.Arena.Gear[slot], v.card(slot)
	b.Slab(r.Inset(-3), ui.Lean, paint.Ink)
	b.Slab(r, ui.Lean, paint.Night)
	b.Slab(ui.Rect{X: r.X + r.W - 36, Y: r.Y, W: 36, H: r.H}, ui.Lean, v.colour(slot).Shadow())

	bar := ui.Rect{X: r.X + 57, Y: r.Y + 20, W: 103, H: 11}
	b.Slab(bar.Inset(-1.5), ui.Lean, paint.Ink)
	b.Slab(ui.Rect{X: bar.X, Y: bar.Y, W: bar.W * v.hud[slot].trail, H: bar.H}, ui.Lean, wound)
	bar.W *= healthShare(v.rules, f)
	b.Slab(bar, ui.Lean, paint.Gold)
	for i := range sim.MaxMeter / sim.MeterBar {
		cell, filled := ui.Rect{X: r.X + 54 + 16*float64(i), Y: r.Y + 38, W: 14, H: 6}, float64(f.Meter)/sim.MeterBar-float64(i)
		b.Slab(cell, ui.Lean, paint.Ink)
		colour := paint.Violet.Shadow()
		if cell.W *= paint.Clamp(filled); filled >= 1 {
			colour = paint.Violet.Light()
		}
		b.Slab(cell, ui.Lean, colour)
	}
	v.drawStocks(side{b, 1}, slot, r.X+60, r.Y+r.H+6, 4)
	if gear.Weapon == sim.NoItem {
		return
	}
	b.Sprite(fx.items[gear.Weapon], ui.At(r.X+117, r.Y+42).Scale(13, -13), ui.Plain)
	pitch := min(6, 27/float64(v.rules.Arena.Weapon(gear.Weapon).Ammo))
	for i := range gear.Ammo {
		b.Slab(ui.Rect{X: r.X + 133 + pitch*float64(i), Y: r.Y + 36, W: pitch * 0.62, H: 10}, ui.Lean, itemColours[gear.Weapon].Light())
	}
}

// drawTag marks a fighter with their number and health, the same size at any zoom.
func (v *View) drawTag(b *ui.Batch, slot int) {
	f, gear := &v.state.Fighters[slot], &v.state.Arena.Gear[slot]
	tall := v.character(slot).Bodies[sim.Standing].Hurtbox.Max.Y.Float()
	tip, colour := v.camera.World().Apply(v.actors[slot].pos.Add(pt(0, tall+16))), v.colour(slot)
	// It fades as it rises into the cards, whose figures it would spoil.
	b.Opacity = paint.Clamp((tip.Y - cardTop - cardHeight - 16) / 16)
	defer func() { b.Opacity = 1 }()
	b.Poly(paint.Ink, tip.Add(pt(0, 3)), tip.Add(pt(-9, -8)), tip.Add(pt(9, -8)))
	b.Poly(colour, tip, tip.Add(pt(-5, -6)), tip.Add(pt(5, -6)))
	bar := ui.Rect{X: tip.X - 18, Y: tip.Y - 13, W: 36, H: 4}
	b.Slab(bar.Inset(-2), 0, paint.Ink)
	b.Slab(ui.Rect{X: bar.X, Y: bar.Y, W: max(1.5, bar.W*healthShare(v.rules, f)), H: bar.H}, 0, colour)
	if gear.WeaponState == sim.Reloading {
		b.Slab(ui.Rect{X: bar.X, Y: bar.Y + 4, W: bar.W * v.reloaded(gear), H: 2}, 0, paint.White)
	}
	number := [2]byte{'P', '1' + byte(slot)}
	b.Bytes(number[:], tip.X, tip.Y-24, ui.Style{Face: ui.Display, Size: 19, Align: ui.Centre, Colour: colour.Light(), Lower: colour})
}

func (v *View) drawClock(b *ui.Batch) {
	const x = ui.Width / 2
	s := v.state
	plate := ui.Rect{X: x - 43, Y: cardTop, W: 86, H: cardHeight}
	b.Slab(plate.Inset(-3), ui.Lean, paint.Ink)
	b.Slab(plate, ui.Lean, paint.Cream)
	b.Slab(plate.Inset(1.5), ui.Lean, paint.Night)
	style, sudden := ui.Style{Face: ui.Display, Size: 30, Align: ui.Centre, Fit: 72}, v.suddenDeath() >= 0
	seconds := v.secondsLeft()
	var buffer [24]byte
	text := append(strconv.AppendInt(buffer[:0], int64(seconds/60), 10), ':', '0'+byte(seconds%60/10), '0'+byte(seconds%10))
	if s.RoundFrames == 0 && !sudden {
		text = append(buffer[:0], "∞"...)
	} else if seconds <= 10 || sudden {
		style.Colour = paint.Coral
	}
	b.Bytes(text, x+1, 27, style)
	text = strconv.AppendInt(append(buffer[:0], "first to "...), int64(s.RoundsToWin), 10)
	if sudden {
		text = append(buffer[:0], "next KO wins"...)
	}
	b.Bytes(text, x-3, 48, ui.Style{Face: ui.Bold, Size: 12, Align: ui.Centre, Colour: paint.Mist, Fit: 76})
}

// suddenDeath returns the frames since it began, or -1 if that is not yet confirmed.
func (v *View) suddenDeath() float64 {
	age := int(v.rules.Arena.SuddenDeath) - int(v.state.Timer)
	if !v.has(sim.Respawns) || v.state.Arena.SuddenDeath == 0 || int(v.state.Frame)-age > v.moment.confirmed {
		return -1
	}
	return float64(age) + v.fraction
}
