package learn

import (
	"math"
	"strconv"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

// offersY is the line under the health bars.
const offersY = 104

var (
	captionText = ui.Style{Face: ui.Bold, Size: 12, Colour: paint.Mist}
	figureText  = ui.Style{Face: ui.Bold, Size: 14}

	phaseColours = [...]paint.Colour{
		training.Free: paint.Night, training.Moving: paint.Mist, training.Startup: paint.Teal, training.Active: paint.Coral,
		training.Recovery: paint.Hex(0x5b8cff), training.Blocking: paint.Lime, training.Stunned: paint.Gold,
	}
)

func (t *Training) Draw(b *ui.Batch) {
	d, blend := t.Practice, t.clock.Blend()
	if t.frozen || t.shell.Top() != t || d.Net().Stalled {
		blend = 1
	}
	t.View.Boxes, t.View.NoSmoothing = t.boxes, !t.smoothing
	current := d.State()
	if !t.frozen && t.options.Lag.Link == training.NoLink && !d.Tapes.Recording() {
		current = t.View.Foresee(current, t.controls, training.You)
	}
	t.View.Draw(b, d.Previous(), current, blend)
	if t.inputs {
		saved := b.Push(ui.At(0, 134).Scale(0.8, 0.8)) // clear of the combo counter
		fight.DrawInputHistory(b, training.You, d.Remembered(), func(ago int) sim.Input { return d.Input(training.You, ago) })
		b.Pop(saved)
	}
	if t.meter {
		t.drawMeter(b)
	}
	y := 126.0
	if t.damage {
		y = t.drawDamage(b, y)
	}
	if t.options.Lag.Link != training.NoLink {
		t.drawLag(b, y)
	}
	if t.problem != "" {
		box := ui.Rect{X: 170, Y: 150, W: 620, H: 92}
		b.Panel(box, "Not reloaded: the old rules stay", paint.Coral)
		b.Paragraph(t.problem, box.Inset(16).Move(0, 6), ui.Style{Size: 15})
	}
	t.drawHints(b)
}

func (t *Training) drawHints(b *ui.Batch) {
	c, tapes := t.controls, &t.Practice.Tapes
	switch {
	case tapes.Recording():
		stop := recordKey
		if t.shell.Devices.PadInUse {
			stop = fight.ResetKey
		}
		c.DrawOffers(b, offersY, stop.Does("Stop recording"))
		says := "You are the dummy. The tape starts when you move."
		if tapes.Written() > 0 {
			says = "Recording"
		}
		b.Slab(ui.Rect{X: 290, Y: 124, W: 380, H: 42}, ui.Lean, paint.Ink.Fade(0.85))
		b.Oval(312, 138, 6, 6, paint.Coral.Fade(0.65+0.35*math.Sin(t.shell.Seconds*5)))
		b.Text(says, 326, 138, ui.Style{Face: ui.Bold, Size: 14, Fit: 330})
		b.Bar(ui.Rect{X: 306, Y: 153, W: 344, H: 5}, float64(tapes.Written())/training.TapeFrames, paint.Coral)
	case t.frozen:
		c.DrawOffers(b, offersY, freezeKey.Does("Play"), stepKey.Does("Next frame, with what you hold"), saveKey.Does("Save"), restoreKey.Does("Restore"), shell.PauseKey.Does("Menu"))
		b.Text("Paused", ui.Width/2, 140, ui.Style{Face: ui.Display, Size: 30, Align: ui.Centre, Lower: paint.Gold})
	case !t.shell.Settings.HideKeys:
		c.DrawOffers(b, offersY, shell.PauseKey.Does("Menu"), fight.ResetKey.Does("Reset"), saveKey.Does("Save"), restoreKey.Does("Restore"),
			recordKey.Does("Record"), freezeKey.Does("Pause"), stepKey.Does("Step"))
	}
}

// drawMeter puts the frame meter between the two super meters: the player's
// frames above the dummy's, each run ending in its length.
func (t *Training) drawMeter(b *ui.Batch) {
	const pitch, left, top, height = 6.0, (ui.Width - 6.0*training.MeterFrames) / 2, 503.0, 15.0
	m := &t.Practice.Meter
	b.Fill(ui.Rect{X: left - 7, Y: top - 23, W: pitch*training.MeterFrames + 13, H: ui.Height - top + 23}, paint.Ink.Fade(0.94))
	for slot := range 2 {
		y := top + float64(slot)*(height+3)
		for i := range training.MeterFrames {
			box, cell := ui.Rect{X: left + pitch*float64(i), Y: y, W: pitch - 1, H: height}, training.Cell{}
			if i < m.Len() {
				cell = m.At(slot, i)
			}
			b.Fill(box, phaseColours[cell.Phase])
			if cell.Invincible {
				box.H = 4
				b.Fill(box, paint.White)
			}
		}
		for i := range m.Len() {
			phase := m.At(slot, i).Phase
			if run := m.RunLength(slot, i); phase != training.Free && run > 1 && i > 0 && (i+1 == m.Len() || m.At(slot, i+1).Phase != phase) {
				width := pitch*float64(min(2+run/10, 3, i+1)) - 1
				box := ui.Rect{X: left + pitch*float64(i+1) - 1 - width, Y: y + 2, W: width, H: height - 2}
				b.Fill(box, phaseColours[phase])
				b.Number(run, box.X+width/2, y+height/2+1, ui.Style{Face: ui.Bold, Size: 13, Align: ui.Centre, Colour: paint.Ink, Fit: width})
			}
		}
	}
	const y = top - 12
	timing := m.Timings[training.You]
	for _, part := range [...]struct {
		name   string
		frames int
		phase  training.Phase
		x      float64
	}{{"Start-up", timing.Startup, training.Startup, 0}, {"Active", timing.Active, training.Active, 92}, {"Recovery", timing.Recovery, training.Recovery, 170}} {
		style := captionText
		style.Colour = phaseColours[part.phase].Mix(paint.Cream, 0.2)
		if x := left + part.x + b.Text(part.name, left+part.x, y, style) + 6; part.frames > 0 {
			b.Number(part.frames, x, y, figureText)
		}
	}
	b.Text("Advantage", left+274, y, captionText)
	if m.Touched {
		style := ui.Style{Face: ui.Bold, Size: 17, Align: ui.Right}
		if t.text = t.text[:0]; m.Advantage > 0 {
			t.text, style.Colour = append(t.text, '+'), paint.Lime
		} else if m.Advantage < 0 {
			style.Colour = paint.Coral
		}
		t.text = strconv.AppendInt(t.text, int64(m.Advantage), 10)
		b.Bytes(t.text, left+pitch*training.MeterFrames-2, y, style)
	}
}

// readout is a card of figures at the right of the screen.
type readout struct {
	owner *Training
	batch *ui.Batch
	y     float64
}

const readoutX, readoutWidth, readoutLine = ui.Width - 12 - 146, 146, 18

func (t *Training) newReadout(b *ui.Batch, y float64, title string, colour paint.Colour, lines int) readout {
	b.Fill(ui.Rect{X: readoutX, Y: y, W: readoutWidth, H: float64(lines+1)*readoutLine + 10}, paint.Ink.Fade(0.8))
	b.Text(title, readoutX+9, y+14, ui.Style{Face: ui.Display, Size: 16, Colour: colour, Bare: true, Fit: readoutWidth - 18})
	return readout{t, b, y + 14}
}

func (r *readout) line(name string, figure int, unit string) {
	t, style := r.owner, figureText
	r.y, style.Align = r.y+readoutLine, ui.Right
	r.batch.Text(name, readoutX+9, r.y, captionText)
	t.text = append(strconv.AppendInt(t.text[:0], int64(figure), 10), unit...)
	r.batch.Bytes(t.text, readoutX+readoutWidth-9, r.y, style)
}

// drawDamage returns where the next card goes.
func (t *Training) drawDamage(b *ui.Batch, y float64) float64 {
	d, title, colour := &t.Practice.Damage, "Damage", paint.Gold
	switch last := &d.Last; {
	case last.Kind == sim.EventBlock:
		title, colour = [...]string{sim.Mid: "Blocked", sim.Low: "Blocked low", sim.Overhead: "Blocked high"}[last.Guard], paint.Lime
	case last.Counter:
		title, colour = "Counter hit", paint.Coral
	case last.Punish:
		title, colour = "Punish", paint.Coral
	}
	r := t.newReadout(b, y, title, colour, 4)
	r.line("Last hit", int(d.Last.Damage), "")
	r.line("Hits", d.Hits, "")
	r.line("Combo", d.Combo, "")
	r.line("Best combo", d.Best, "")
	return r.y + 20
}

func (t *Training) drawLag(b *ui.Batch, y float64) {
	lag, net, title := t.options.Lag, t.Practice.Net(), "Rollback"
	if lag.DelayOnly {
		title = "Delay only"
	}
	r := t.newReadout(b, y, title, paint.Violet.Light(), 5)
	r.line("Round trip", int((2 * lag.Line().Latency).Milliseconds()), " ms")
	r.line("Input delay", lag.Frames(), " f")
	r.line("Frozen", net.Frozen, " f")
	r.line("Rollbacks", net.Rollbacks, "")
	r.line("Deepest", net.MaxRollback, " f")
}
