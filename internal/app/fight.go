package app

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/backstep-game/backstep/internal/app/frameloop"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/render"
)

// noticeSilence is how long a peer is silent before the countdown shows.
const noticeSilence = 750 * time.Millisecond

// rejoinHold is how long a player who has come back keeps the others waiting
// while the art loads. It runs from the player's hello, as does their countdown
// of 5 seconds or more.
const rejoinHold = 3 * time.Second

// fight is the screen of a match, local or online. One of bout and room is set.
type fight struct {
	app      *App
	match    *match.Match
	bout     *bout
	room     *room
	view     *fightView
	controls *controls
	slots    []int // of the people at this machine
	clock    frameloop.Accumulator
	ended    bool
	repairs  int // that the console has
}

func (a *App) newFight(m *match.Match, seats []input.Seat) *fight {
	f := &fight{app: a, match: m, view: a.follow(m), controls: a.newControls(seats...)}
	for i := range f.controls.people {
		f.controls.people[i].Analog = m.State().Mode == sim.ModeArena
	}
	return f
}

// run steps the match. A menu pauses a local one; online, it goes on beneath.
func (f *fight) run() {
	a, m := f.app, f.match
	fighting := a.top() == screen(f) && !a.loading
	f.controls.listen(fighting)
	deepest := 0
	if fighting || f.room != nil && !f.waitsForArt() {
		for range f.clock.Advance(a.elapsed, m.Pace()) {
			if m.Tick(a.now, f.controls.peek()) {
				f.controls.consume()
			}
			f.view.settle(m.Confirmed())
			deepest = max(deepest, m.Stats().Depth)
		}
	}
	a.debug.latest = debugReading{true, deepest, m.Stats().RTT, m.Confirmed().Frame, m.Checksum(), f.room != nil}
	for ; f.repairs < len(m.Repairs()); f.repairs++ {
		a.log.Show(m.Repairs()[f.repairs].Report)
		a.mention("The referee corrected your game; the console (F2) has the report")
	}
	if m.Over() && !f.ended {
		f.end()
	}
}

// waitsForArt reports whether an online match is held behind the loading screen.
// One that has yet to start always is. One under way can be held only by a peer
// whose inputs it needs, and not for so long that the seat is lost.
func (f *fight) waitsForArt() bool {
	a, r := f.app, f.room
	rejoining := r.way == bySavedSeat && !r.party.Refereed() && a.now.Sub(r.party.GreetedAt()) < rejoinHold
	return a.loading && (f.match.State().Frame == 0 || rejoining)
}

// canShowRejoined reports whether there is a match that the player has come back
// to, with all the art that it needs. It does not wait for the rest.
func (a *App) canShowRejoined() bool {
	f, ok := a.stack[a.page()].screen.(*fight)
	return ok && f.room != nil && f.room.way == bySavedSeat && a.art.CanShow(f.view.rules, f.match.State())
}

// end shows how the match ended. If a peer cut it short, the room says so.
func (f *fight) end() {
	a, result := f.app, f.match.Result()
	f.ended = true
	if result.RecordingErr != nil {
		a.warn(fmt.Errorf("the match was not recorded: %w", result.RecordingErr))
	}
	if f.room != nil && f.room.requested {
		a.verdict = f.match.Err()
	}
	if a.request.Options.Frames > 0 {
		a.verdict = f.match.Err()
		a.popTo(nil)
		return
	}
	if f.match.Err() != nil && result.Desync == nil && f.room.party.Phase() == match.Ended {
		return
	}
	a.popTo(f)
	a.push(a.newResults(f))
	if result.Desync != nil {
		a.log.Show(result.Desync.Report)
		a.openConsole()
	}
}

func (f *fight) update() {
	if f.app.said.Has(input.Pause) || f.room == nil && f.controls.interrupted() {
		f.pause()
	}
}

func (f *fight) fightView() *fightView { return f.view }

func (f *fight) close() {
	f.match.Close()
	f.app.mixer.Hush()
}

func (f *fight) draw(b *ui.Batch) {
	blend := f.clock.Blend()
	if f.ended {
		blend = 1
	}
	stats := f.match.Stats()
	if stats.Online && !f.room.party.Spectating() {
		f.view.frame.Net = render.Net{Ping: max(stats.RTT, time.Microsecond), Delay: stats.Delay, Rollback: f.app.debug.deepestLately()}
	}
	f.view.HideHUD = f.ended
	previous, current := f.match.Previous(), f.match.State()
	f.view.NoSmoothing, f.view.frame.Ghosts = false, nil
	if d := &f.app.debug; d.shown && stats.Online {
		f.view.NoSmoothing = !d.smoothing || !d.prediction
		if d.ghosts {
			f.view.frame.Ghosts = f.match.Confirmed()
		}
		if !d.prediction {
			previous, current = nil, f.match.Confirmed()
		}
	}
	f.view.draw(b, previous, current, blend)
	if f.ended {
		return
	}
	if state := f.match.State(); state.Mode == sim.ModeArena {
		f.controls.drawArenaKeys(b, state, f.slots)
	} else {
		f.controls.drawKeys(b)
	}
	if !stats.Online { // where the line about the link goes
		f.controls.drawMenuHint(b)
	}
	if f.room != nil {
		f.room.drawAudience(b, 506)
	}
	if f.countdown() > 0 {
		f.drawCountdown(b, &stats)
	}
}

// countdown returns the seconds that a silent peer has left, or 0 if none is silent.
func (f *fight) countdown() int {
	stats := f.match.Stats()
	if stats.Silent < noticeSilence {
		return 0
	}
	return int(math.Ceil(stats.Remaining.Seconds()))
}

// drawCountdown explains a match that has stopped for a silent peer.
func (f *fight) drawCountdown(b *ui.Batch, stats *match.Stats) {
	b.Dim(0.45)
	b.Panel(ui.Rect{X: 280, Y: 170, W: 400, H: 180}, "Connection trouble", paint.Gold)
	centred := ui.Style{Size: 17, Align: ui.Centre, Fit: 360}
	who := "the referee"
	if !f.room.party.Refereed() {
		who = cmp.Or(f.match.Names()[stats.SilentSlot], playerLabel(stats.SilentSlot))
	}
	b.Text("Waiting for "+who+" to reconnect", ui.Width/2, 206, centred)
	b.Number(f.countdown(), ui.Width/2, 260, ui.Style{Face: ui.Display, Size: 76, Align: ui.Centre, Lower: paint.Gold})
	b.Bar(ui.Rect{X: 320, Y: 316, W: 320, H: 8}, stats.Remaining.Seconds()/(stats.Remaining+stats.Silent).Seconds(), paint.Coral)
}
