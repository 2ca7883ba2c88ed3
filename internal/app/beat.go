package app

import (
	"context"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/play/match"
)

// A beat stands in for a frame that the system does not give us, so that an online
// match goes on. There are none in a hidden tab, on Windows while the title bar is
// held, or while a display's server or driver hangs.

const (
	// A frame is late once the other players would soon have to wait for it.
	lateFrame = 100 * time.Millisecond
	// Until awayAfter the machine may only be slow, so what was held stays held.
	awayAfter = time.Second
)

// beatWhileStalled beats whenever a room is open and a frame is late, until ctx
// ends. A game on one machine just waits for its window.
func (w *window) beatWhileStalled(ctx context.Context) {
	ticker := time.NewTicker(match.Frame)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		w.betweenFrames(func() {
			if late := time.Since(w.frameAt); late >= lateFrame && w.game.online.Busy() {
				w.beat(late >= awayAfter)
			}
		})
	}
}

// betweenFrames does something to the game, unless a frame has it or there is none yet.
func (w *window) betweenFrames(do func()) {
	if !w.busy.TryLock() {
		return
	}
	defer w.busy.Unlock()
	if w.game != nil {
		do()
	}
}

// beat must be called between frames. If the player is away, their hands are off
// the controls, and a match on one machine pauses itself.
func (w *window) beat(away bool) {
	last := &w.reading
	reading := input.Reading{Unfocused: true, Away: true, Mouse: input.Mouse{X: last.Mouse.X, Y: last.Mouse.Y}}
	if !away {
		reading.Unfocused, reading.Away = last.Unfocused, false
		reading.Held, reading.Pads, reading.Mouse.Held = last.Held, last.Pads, last.Mouse.Held
	}
	w.game.shell.Tick(time.Now(), &reading)
}
