package app

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// pressToPicture presses Heavy between two frames of a display, over and over, and
// counts the frames that begin afterwards and yet do not show it. show draws a frame, by
// calling tick, and reports whether that has the move.
func (p *player) pressToPicture(hz float64, hold func(down bool), show func(tick func()) bool) {
	m, start, drawn := at[*fight.Screen](p).Match, p.shell.Now, 0.0
	tick := func() {
		drawn++
		p.tick(start.Add(time.Duration(drawn / hz * float64(time.Second))))
	}
	const presses = 12 // at 144 Hz, one for each place between two steps
	late := 0
	for press := range presses {
		for idle := 0; idle < 24 || int(drawn)%presses != press; tick() {
			if idle++; m.State().Phase != sim.Fight || m.State().Fighters[0].Action != sim.Idle {
				idle = 0
			}
		}
		show(tick) // A picture is judged by the one before.
		show(tick)
		if show(tick) {
			p.Fatal("the move is seen before it is asked for")
		}
		for hold(true); !show(tick); late++ {
			if late > 5*presses {
				p.Fatalf("at %v Hz the move is never seen", hz)
			}
		}
		hold(false)
		show(tick)
	}
	if late > 0 {
		p.Errorf("at %v Hz a press is drawn %.2f frames late", hz, float64(late)/presses)
	}
}

func sitToPress(t *testing.T) *player {
	request := versusCPU(0)
	request.Players[1] = launch.Player{Device: launch.Keys2}
	return sit(t, request)
}

func TestAPressIsDrawnByTheNextFrame(t *testing.T) {
	for _, hz := range []float64{59.94, 60, 144} {
		p := sitToPress(t)
		view := at[*fight.Screen](p).View
		p.pressToPicture(hz, func(down bool) { p.reading.Held[input.KeyK], p.reading.Struck[input.KeyK] = down, down }, func(tick func()) bool {
			tick()
			p.paint()
			return opaque.Open((*opaque.State)(view.Frame.Current)).State.Fighters[0].Action == sim.Attack
		})
	}
}
