package app

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/app/frameloop"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	seekFrames  = 5 * sim.FrameRate
	normalSpeed = 3 // in speeds
)

var (
	speeds = [...]float64{0.125, 0.25, 0.5, 1, 2, 4, 8}

	inputsKey = newShortcut(input.KeyI, input.PadX)
	boxesKey  = newShortcut(input.KeyB, input.PadY)
	timeline  = ui.Rect{X: 150, Y: 490, W: 470, H: 8}
)

// watch plays a recording.
type watch struct {
	typist
	app      *App
	path     string
	replay   *replay.Replay
	cursor   *replay.Cursor
	previous sim.State
	view     *fightView
	clock    frameloop.Accumulator

	speed                 int
	paused, dragging      bool
	showInputs, showBoxes bool
	text                  []byte
}

func (a *App) watchFile(path string) error {
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	w := &watch{app: a, path: path, replay: r, cursor: r.Cursor(), speed: normalSpeed}
	w.view = a.newFightView(r.Rules, w.cursor.State().Stage)
	for slot, name := range r.Names {
		w.view.frame.Names[slot] = report.Safe(name)
	}
	w.seek(r.First())
	if !r.Complete {
		a.mention("This recording was cut off; it plays to its last whole frame")
	}
	a.push(w)
	return nil
}

func (a *App) watchOrComplain(path string) {
	if err := a.watchFile(path); err != nil {
		a.complain("Cannot watch", err)
	}
}

func (w *watch) fightView() *fightView { return w.view }

func (w *watch) close() { w.app.mixer.Hush() }

func (w *watch) step() {
	w.cursor.State().CopyTo(&w.previous)
	if w.cursor.Step() {
		w.view.step(w.cursor.State(), w.cursor.Events())
		w.view.settle(w.cursor.State())
	} else {
		w.paused = true
	}
}

func (w *watch) seek(frame int) {
	w.cursor.Seek(frame)
	w.cursor.State().CopyTo(&w.previous)
	w.view.jump(w.cursor.State())
}

func (w *watch) update() {
	a := w.app
	if a.wentBack() {
		return
	}
	frame := w.cursor.Frame()
	w.speed = min(max(w.speed-a.said.Downward()+a.pointer.Wheel, 0), len(speeds)-1)
	w.showInputs = w.showInputs != a.pressed(inputsKey)
	w.showBoxes = w.showBoxes != a.pressed(boxesKey)
	w.dragging = w.dragging && a.pointer.Held || a.pointer.Clicked(timeline.Inset(-10))
	switch {
	case w.dragging:
		share := (a.pointer.X - timeline.X) / timeline.W
		if to := w.replay.First() + int(share*float64(w.replay.Last()-w.replay.First())); to != frame {
			w.seek(to)
		}
	case a.said.Has(input.Accept|input.Pause) || a.devices.Struck[input.KeySpace]:
		if w.paused = !w.paused; !w.paused && frame == w.replay.Last() {
			w.seek(w.replay.First())
		}
	case a.pressed(takeOverKey):
		w.paused = true
		w.offerTakeover()
	case a.pressed(pageUpKey):
		w.seek(frame - seekFrames)
	case a.pressed(pageDownKey):
		w.seek(frame + seekFrames)
	case a.devices.Struck[input.KeyHome]:
		w.seek(w.replay.First())
	case a.devices.Struck[input.KeyEnd]:
		w.seek(w.replay.Last())
	case a.pressed(leftKey):
		w.paused = true
		w.seek(frame - 1)
	case a.pressed(rightKey):
		w.paused = true
		w.step()
	case !w.paused:
		for range w.clock.Advance(a.elapsed, speeds[w.speed]) {
			w.step()
		}
	}
	a.debug.latest = debugReading{inMatch: true, frame: uint32(w.cursor.Frame()), checksum: w.cursor.State().Checksum()}
}

func (w *watch) draw(b *ui.Batch) {
	blend, state := w.clock.Blend(), w.cursor.State()
	if w.paused {
		blend = 1
	}
	w.view.Boxes = w.showBoxes
	// The whole picture fits above the controls, since the meters are at its foot.
	const shrink = 0.89
	const side = ui.Width * (1 - shrink) / 2
	saved := b.Push(ui.At(side, 0).Scale(shrink, shrink))
	w.view.draw(b, &w.previous, state, blend)
	b.Pop(saved)
	b.Fill(ui.Rect{W: side, H: ui.Height}, paint.Ink)
	b.Fill(ui.Rect{X: ui.Width - side, W: side, H: ui.Height}, paint.Ink)
	if w.showInputs {
		for slot := range state.Slots() {
			drawInputHistory(b, slot, w.cursor.Frame()-w.replay.First(), func(ago int) sim.Input {
				return w.replay.Inputs(w.cursor.Frame() - ago)[slot]
			})
		}
	}
	w.drawTransport(b)
	does := "Pause"
	if w.paused {
		does = "Play"
	}
	hints := w.app.footer(b).add(acceptKey, does).add(leftKey, "").add(rightKey, "Frame").add(pageUpKey, "").add(pageDownKey, "5 s").
		add(upKey, "").add(downKey, "Speed").add(inputsKey, "Inputs").add(boxesKey, "Boxes")
	if state.Mode == sim.ModeDuel {
		hints = hints.add(takeOverKey, "Take over")
	}
	hints.add(backKey, "Back")
}

func (w *watch) drawTransport(b *ui.Batch) {
	frame, first, last := w.cursor.Frame(), w.replay.First(), w.replay.Last()
	_, y := timeline.Centre()
	style := ui.Style{Face: ui.Mono, Size: 13}
	b.Fill(ui.Rect{Y: y - 14, W: ui.Width, H: 28}, paint.Ink)
	b.Bar(timeline, float64(frame-first)/float64(max(last-first, 1)), paint.Gold)
	mark := "▶"
	if w.paused {
		mark = "■"
	}
	w.text = fmt.Appendf(w.text[:0], "%s %s ×%g", mark, report.Clock(frame), speeds[w.speed])
	b.Bytes(w.text, 20, y, style)
	w.text = fmt.Appendf(w.text[:0], "%d/%d", frame, last)
	b.Bytes(w.text, timeline.X+timeline.W+16, y, style)
	mark, style.Colour, style.Align = "✓", paint.Lime, ui.Right
	if !w.cursor.Matches() {
		mark, style.Colour = "✗ differs", paint.Coral
	}
	w.text = fmt.Appendf(w.text[:0], "%016x %s", w.cursor.State().Checksum(), mark)
	b.Bytes(w.text, ui.Width-20, y, style)
}
