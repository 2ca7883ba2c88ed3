package replays

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/game/stats"
	"github.com/backstep-game/backstep/internal/text/report"
)

const (
	seekFrames  = 5 * sim.FrameRate
	normalSpeed = 3 // in speeds
)

var (
	speeds = [...]float64{0.125, 0.25, 0.5, 1, 2, 4, 8}

	inputsKey = shell.NewShortcut(input.KeyI, input.PadRightStickUp)
	boxesKey  = shell.NewShortcut(input.KeyB, input.PadRightStickDown)
	picture   = ui.Rect{W: ui.Width, H: 470}
	timeline  = ui.Rect{X: 150, Y: 490, W: 470, H: 8}
)

// Player plays a recording.
type Player struct {
	shell.Typist
	shell    *shell.Shell
	path     string
	replay   *replay.Replay
	figures  *stats.Match
	Cursor   *replay.Cursor
	previous sim.State
	view     *fight.View
	clock    frameloop.Accumulator

	speed                 int
	paused, dragging      bool
	showInputs, showBoxes bool
	clipFrom              int
	saving                bool // a clip
	text                  []byte
}

// WatchFile plays a recording, if it can be read. It waits for the disk, so it is
// only for the opening screen.
func WatchFile(sh *shell.Shell, path string) error {
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	play(sh, path, r, stats.Of(r))
	return nil
}

func play(sh *shell.Shell, path string, r *replay.Replay, figures *stats.Match) {
	w := &Player{shell: sh, path: path, replay: r, figures: figures, clipFrom: noClip, Cursor: r.Cursor(), speed: normalSpeed}
	w.view = fight.NewView(sh, r.Rules, w.Cursor.State().Stage)
	w.view.Dress(r.Setup)
	for slot, name := range r.Names {
		w.view.Names[slot] = report.Safe(name)
	}
	w.seek(r.First())
	if !r.Complete {
		sh.Mention("This recording was cut off; it plays to its last whole frame")
	}
	sh.Push(w)
}

// Path returns the recording's file.
func (w *Player) Path() string { return w.path }

// Watch plays a recording, or says why it cannot.
func Watch(sh *shell.Shell, path string) {
	load(sh, path, func(r *replay.Replay, figures *stats.Match) { play(sh, path, r, figures) })
}

func (w *Player) Scene() shell.Scene { return w.view.Scene() }

func (w *Player) Close() { w.shell.Mixer.Hush() }

func (w *Player) step() {
	w.Cursor.State().CopyTo(&w.previous)
	if w.Cursor.Step() {
		w.view.Step(w.Cursor.State(), w.Cursor.Events())
		w.view.Settle(w.Cursor.State())
	} else {
		w.paused = true
	}
}

func (w *Player) seek(frame int) {
	w.Cursor.Seek(frame)
	w.Cursor.State().CopyTo(&w.previous)
	w.view.Jump(w.Cursor.State())
}

func (w *Player) Update() {
	sh := w.shell
	if sh.WentBack() {
		return
	}
	frame := w.Cursor.Frame()
	w.speed = min(max(w.speed-sh.Said.Downward()+sh.Pointer.Wheel, 0), len(speeds)-1)
	w.showInputs = w.showInputs != sh.Pressed(inputsKey)
	w.showBoxes = w.showBoxes != sh.Pressed(boxesKey)
	w.dragging = w.dragging && sh.Pointer.Held || sh.Pointer.Grabbed(timeline.Inset(-10))
	switch {
	case w.dragging:
		share := (sh.Pointer.X - timeline.X) / timeline.W
		if to := w.replay.First() + int(share*float64(w.replay.Last()-w.replay.First())); to != frame {
			w.seek(to)
		}
	case sh.Said.Has(input.Accept|input.Pause) || sh.Devices.Struck[input.KeySpace] || sh.Pointer.Clicked(picture):
		if w.paused = !w.paused; !w.paused && frame == w.replay.Last() {
			w.seek(w.replay.First())
		}
	case sh.Pressed(takeOverKey):
		w.paused = true
		w.offerTakeover()
	case sh.Pressed(earlierKey):
		w.jump(-1)
	case sh.Pressed(laterKey):
		w.jump(1)
	case sh.Pressed(clipKey):
		w.markClip()
	case sh.Pressed(moreKey):
		w.openMore()
	case sh.Pressed(shell.PageUpKey):
		w.seek(frame - seekFrames)
	case sh.Pressed(shell.PageDownKey):
		w.seek(frame + seekFrames)
	case sh.Devices.Struck[input.KeyHome]:
		w.seek(w.replay.First())
	case sh.Devices.Struck[input.KeyEnd]:
		w.seek(w.replay.Last())
	case sh.Pressed(shell.LeftKey):
		w.paused = true
		w.seek(frame - 1)
	case sh.Pressed(shell.RightKey):
		w.paused = true
		w.step()
	case !w.paused:
		for range w.clock.Advance(sh.Elapsed, speeds[w.speed]) {
			w.step()
		}
	}
	if w.saving {
		sh.Badge = shell.Badge{Text: "Making the clip…"}
	}
	sh.Debug.Latest = shell.DebugReading{InMatch: true, Frame: uint32(w.Cursor.Frame()), Checksum: w.Cursor.State().Checksum()}
}

func (w *Player) Draw(b *ui.Batch) {
	blend, state := w.clock.Blend(), w.Cursor.State()
	if w.paused {
		blend = 1
	}
	w.view.Boxes = w.showBoxes
	// The whole picture fits above the controls, since the meters are at its foot.
	const shrink = 0.89
	const side = ui.Width * (1 - shrink) / 2
	saved := b.Push(ui.At(side, 0).Scale(shrink, shrink))
	w.view.Draw(b, &w.previous, state, blend)
	b.Pop(saved)
	b.Fill(ui.Rect{W: side, H: ui.Height}, paint.Ink)
	b.Fill(ui.Rect{X: ui.Width - side, W: side, H: ui.Height}, paint.Ink)
	if w.showInputs {
		saved := b.Push(ui.At(0, 80*float64((state.Players-1)/2))) // under any second row of combos
		for slot := range state.Slots() {
			fight.DrawInputHistory(b, slot, w.Cursor.Frame()-w.replay.First(), func(ago int) sim.Input {
				return w.replay.AppendInputs(make([]sim.Input, 0, sim.MaxPlayers), w.Cursor.Frame()-ago)[slot]
			})
		}
		b.Pop(saved)
	}
	w.drawTransport(b)
	does := "Pause"
	if w.paused {
		does = "Play"
	}
	w.shell.Footer(b).Add(shell.AcceptKey, does).Pair(shell.LeftKey, shell.RightKey, "Frame").Pair(shell.PageUpKey, shell.PageDownKey, "5 s").
		Pair(shell.UpKey, shell.DownKey, "Speed").Pair(earlierKey, laterKey, "Highlights").Add(clipKey, w.clipVerb()).Add(moreKey, "More").Add(shell.BackKey, "Back")
}

func (w *Player) drawTransport(b *ui.Batch) {
	frame, first, last := w.Cursor.Frame(), w.replay.First(), w.replay.Last()
	_, y := timeline.Centre()
	style := ui.Style{Face: ui.Mono, Size: 13}
	b.Fill(ui.Rect{Y: y - 14, W: ui.Width, H: 28}, paint.Ink)
	b.Bar(timeline, float64(frame-first)/float64(max(last-first, 1)), paint.Gold)
	w.drawMarks(b)
	mark := "▶"
	if w.paused {
		mark = "■"
	}
	w.text = fmt.Appendf(w.text[:0], "%s %s ×%g", mark, report.Clock(frame), speeds[w.speed])
	b.Bytes(w.text, 20, y, style)
	w.text = fmt.Appendf(w.text[:0], "%d/%d", frame, last)
	b.Bytes(w.text, timeline.X+timeline.W+16, y, style)
	mark, style.Colour, style.Align = "✓", paint.Lime, ui.Right
	if !w.Cursor.Matches() {
		mark, style.Colour = "✗ differs", paint.Coral
	}
	w.text = fmt.Appendf(w.text[:0], "%016x %s", w.Cursor.State().Checksum(), mark)
	b.Bytes(w.text, ui.Width-20, y, style)
}
