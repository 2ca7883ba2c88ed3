package replays

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/backstep-game/backstep/internal/app/clip"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/game/stats"
)

// This file is the viewer's highlights and clips.

var (
	earlierKey = shell.Shortcut{KeyCap: "[", PadCap: "LT", Key: input.KeyBracketLeft, Pad: input.PadLT}
	laterKey   = shell.Shortcut{KeyCap: "]", PadCap: "RT", Key: input.KeyBracketRight, Pad: input.PadRT}
	clipKey    = shell.NewShortcut(input.KeyC, input.PadY)
	moreKey    = shell.NewShortcut(input.KeyTab, input.PadX)
)

// noClip is the clipFrom of a viewer in which no clip has been begun.
const noClip = -1

// jump goes to the next highlight in a direction, and plays it.
func (w *Player) jump(by int) {
	to, found := 0, false
	for _, h := range w.figures.Highlights {
		from, _ := h.Stretch()
		from = max(from, w.replay.First())
		// Back passes over the one that has only just begun.
		if by < 0 && from < w.Cursor.Frame()-sim.FrameRate || by > 0 && from > w.Cursor.Frame() && !found {
			to, found = from, true
		}
	}
	if !found {
		w.shell.Mention("There is no KO or big combo that way")
		return
	}
	w.seek(to)
	w.paused = false
}

// markClip takes the present frame as one end of a clip. With both, it saves it.
func (w *Player) markClip() {
	sh, frame := w.shell, w.Cursor.Frame()
	switch {
	case w.saving:
		sh.Mention("The last clip is still being made")
	case w.clipFrom == noClip:
		w.clipFrom = frame
		sh.Mention("The clip begins here. Play on, and end it the same way")
	default:
		from, to := min(w.clipFrom, frame), max(w.clipFrom, frame)
		w.clipFrom, w.saving = noClip, true
		w.saveClip(from, to)
	}
}

// saveClip goes on if the viewer is closed.
func (w *Player) saveClip(from, to int) {
	sh := w.shell
	name := fmt.Sprintf("%s-%d.gif", strings.TrimSuffix(filepath.Base(w.path), filepath.Ext(w.path)), from)
	sh.InBackground(func() func() {
		var picture bytes.Buffer
		err := clip.Write(sh.Context(), &picture, w.replay, from, to, clip.Width)
		return func() {
			if w.saving = false; err != nil {
				sh.Warn(err)
			} else {
				sh.Export("Clip", name, picture.Bytes())
			}
		}
	})
}

func (w *Player) clipVerb() string {
	if w.clipFrom == noClip {
		return "Clip"
	}
	return "End clip"
}

// openMore has all that the footer has no room for.
func (w *Player) openMore() {
	sh := w.shell
	w.paused = true
	sh.Push(sh.NewDialog("Replay", "",
		menu.Item{Label: "Statistics", Do: sh.Instead(func() { sh.Push(newCard(sh, w.replay, w.figures, nil)) })},
		menu.Item{Label: "Take over", Help: "Play on from this frame yourself. T does this too.", Do: sh.Instead(w.offerTakeover)},
		menu.Toggle("Inputs", "What each player pressed. I does this too.", &w.showInputs),
		menu.Toggle("Boxes", "Hitboxes and hurtboxes. B does this too.", &w.showBoxes)))
}

// drawMarks shows on the timeline each highlight, and the clip so far.
func (w *Player) drawMarks(b *ui.Batch) {
	first, length := w.replay.First(), max(w.replay.Last()-w.replay.First(), 1)
	x := func(frame int) float64 { return timeline.X + timeline.W*float64(frame-first)/float64(length) }
	if from, to := x(w.clipFrom), x(w.Cursor.Frame()); w.clipFrom != noClip {
		b.Fill(ui.Rect{X: min(from, to) - 1, Y: timeline.Y - 3, W: math.Abs(to-from) + 2, H: timeline.H + 6}, paint.Teal.Fade(0.7))
	}
	for _, h := range w.figures.Highlights {
		size, colour := 4.0, paint.Player(h.Slot-1)
		if h.Kind == stats.KO {
			size = 7
		}
		b.Oval(x(h.To), timeline.Y+timeline.H/2, size+1.5, size+1.5, paint.Cream)
		b.Oval(x(h.To), timeline.Y+timeline.H/2, size, size, colour)
	}
}
