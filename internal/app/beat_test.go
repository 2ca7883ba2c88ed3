package app

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// stall gives a player's game no frames while something else happens.
func (p *player) stall(meanwhile func()) {
	w := &window{game: p.game, reading: p.reading, frameAt: time.Now()}
	ctx, stop := context.WithCancel(p.Context())
	var beats sync.WaitGroup
	beats.Go(func() { w.beatWhileStalled(ctx) })
	defer beats.Wait()
	defer stop()
	meanwhile()
}

func TestAnOnlineMatchGoesOnWhileAWindowHasNoFrames(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		two.meet()
		_, seen := two.begin()
		host, guest := two.host, two.guest
		host.plugIn(0)
		host.wait(200)
		host.holdKeys(sim.Down)
		host.wait(20)
		before := seen.State().Frame
		const frames = 20 * sim.FrameRate // longer than the guest would wait
		host.stall(func() {
			for frame := range frames {
				time.Sleep(match.Frame)
				guest.tick(time.Now())
				held := seen.State().Fighters[0].Control.Held
				if frame < 50 && held != sim.Down || frame > 90 && held != 0 {
					guest.Fatalf("%d frames into the stall, the host holds %v", frame, held)
				}
			}
		})
		if played := int(seen.State().Frame - before); seen.Over() || played < frames-10 {
			guest.Errorf("the guest played %d frames of %d: %v", played, frames, seen.Err())
		}
		host.holdKeys(0)
		host.holdPad(sim.Left)
		host.wait(30)
		at[*fight.Screen](host)
		if held := seen.State().Fighters[0].Control.Held; held != sim.Left || host.shows("Gamepad unplugged") {
			guest.Errorf("back at the window, the host holds %v and sees %q", held, host.text())
		}
	})
}

// A window's first frames can take seconds, and nobody should be hit before they can see.
func TestAWindowThatStallsWhileLoadingKeepsItsRivalWaiting(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		two.meet()
		host, guest := two.host, two.guest
		guest.enter(1)
		host.enter(2)
		host.shell.Loading = true
		host.stall(func() {
			for range 10 * sim.FrameRate { // within the time-out
				time.Sleep(match.Frame)
				guest.tick(time.Now())
			}
		})
		if frame := host.match().State().Frame; frame != 0 {
			host.Errorf("the host is at frame %d, behind its loading screen", frame)
		}
		host.load()
		host.wait(120)
		if seen := guest.match(); seen.Over() || seen.State().Frame < 100 {
			guest.Errorf("the guest is at frame %d: %v", seen.State().Frame, seen.Err())
		}
	})
}

func TestAMatchOnOneMachineWaitsForItsWindow(t *testing.T) {
	sit(t, launch.Request{}) // the art is painted in real time
	synctest.Test(t, func(t *testing.T) {
		p := sit(t, versusCPU(0))
		p.tap(input.KeyJ)
		before := p.match().State().Frame
		p.stall(func() { time.Sleep(5 * time.Second) })
		if after := at[*fight.Screen](p).Match.State().Frame; after != before {
			t.Errorf("it went from frame %d to %d unseen", before, after)
		}
	})
}
