// Package fight holds the screens of a match: the fight itself, its pause menu,
// the move list and the results. Its View and Controls also serve every other
// screen on which people fight. It knows nothing of rooms; see Owner.
package fight

import (
	"fmt"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/render"
)

// Owner is what started a match: this machine alone, or an online room. It
// supplies all that differs between them.
type Owner interface {
	// GoesOnUnseen reports whether the match is stepped in this frame even if
	// a menu or the loading screen covers it.
	GoesOnUnseen() bool
	// PauseMenu returns that menu's title and its last items.
	PauseMenu() (title string, items []menu.Item)
	// DrawOver adds to the picture of a match under way.
	DrawOver(b *ui.Batch)
	// Ended is called once. It returns the menu of the results, or nil if the
	// owner shows something else in their place.
	Ended() []menu.Item
	// News is a line on the results, and Withdraw is Back there.
	News() string
	// Set returns the one that the match is part of, or nil. Its sides are the slots.
	Set() *evening.Set
	Withdraw()
}

// People says who is at this machine.
type People struct {
	Seats    []input.Seat
	Slots    []int // of the seats
	Watching bool  // they are spectators
}

// Screen shows a match and steps it.
type Screen struct {
	Match    *match.Match
	View     *View
	shell    *shell.Shell
	owner    Owner
	people   People
	controls *Controls
	clock    frameloop.Accumulator
	ended    bool
	results  *Results // once they are up
	text     []byte
	repairs  int // that the console has
}

// New returns the screen of a match, which it closes when it is closed.
func New(sh *shell.Shell, m *match.Match, owner Owner, people People) *Screen {
	f := &Screen{Match: m, View: Follow(sh, m), shell: sh, owner: owner, people: people, controls: NewControls(sh, people.Seats...)}
	for i := range f.controls.people {
		f.controls.people[i].Analog = m.State().Mode.Has(sim.Analog)
	}
	return f
}

// Run steps the match. A menu pauses a local one; online, it goes on beneath.
func (f *Screen) Run() {
	sh, m := f.shell, f.Match
	fighting := sh.Active(f)
	f.controls.Listen(fighting)
	deepest := 0
	if fighting || f.owner.GoesOnUnseen() {
		for range f.clock.Advance(sh.Elapsed, m.Pace()) {
			if m.Tick(sh.Now, f.controls.Peek()) {
				f.controls.Consume()
			}
			f.View.Settle(m.Confirmed())
			deepest = max(deepest, m.Stats().Depth)
		}
	}
	sh.Debug.Latest = shell.DebugReading{
		InMatch: true, Rollback: deepest, Ping: m.Stats().RTT, Frame: m.Confirmed().Frame, Checksum: m.Checksum(), Online: m.Stats().Online,
	}
	for ; f.repairs < len(m.Repairs()); f.repairs++ {
		sh.Console.Show(m.Repairs()[f.repairs].Report)
		sh.Mention("The referee corrected your game; the console (F2) has the report")
	}
	if m.Over() && !f.ended {
		f.end()
	}
}

// end shows how the match ended.
func (f *Screen) end() {
	sh, result := f.shell, f.Match.Result()
	f.ended = true
	if result.RecordingErr != nil {
		sh.Warn(fmt.Errorf("the match was not recorded: %w", result.RecordingErr))
	}
	choices := f.owner.Ended()
	if choices == nil {
		return
	}
	sh.PopTo(f)
	f.results = newResults(f, choices)
	sh.Push(f.results)
	if result.Desync != nil {
		sh.Console.Show(result.Desync.Report)
		sh.OpenConsole()
	}
}

// SetChoices replaces the menu of the results, if they are up.
func (f *Screen) SetChoices(choices []menu.Item) {
	if f.results != nil {
		f.results.offer(choices)
	}
}

// ShowsOnlyAResult reports whether the results are on top, with no link or report
// on them that the player might yet want.
func (f *Screen) ShowsOnlyAResult() bool {
	result := f.Match.Result()
	return f.shell.Active(f.results) && result.WatchURL == "" && result.Desync == nil
}

// Pressed is Controls.Pressed, for a shortcut that works in the fight.
func (f *Screen) Pressed(s shell.Shortcut) bool { return f.controls.Pressed(s) }

func (f *Screen) Update() {
	if f.shell.Said.Has(input.Pause) || !f.Match.Stats().Online && f.controls.Interrupted() {
		f.pause()
	}
}

func (f *Screen) pause() {
	slot := 0
	if len(f.people.Slots) > 0 {
		slot = f.people.Slots[0]
	}
	moves := func() { f.controls.OpenMoves(f.Match.Rules(), int(f.Match.Setup().Players[slot].Character)) }
	title, items := f.owner.PauseMenu()
	Pause(f.shell, title, moves, items...)
}

func (f *Screen) Scene() shell.Scene { return f.View.Scene() }

func (f *Screen) Close() {
	f.Match.Close()
	f.shell.Mixer.Hush()
}

func (f *Screen) Draw(b *ui.Batch) {
	blend := f.clock.Blend()
	if f.ended {
		blend = 1
	}
	stats := f.Match.Stats()
	if stats.Online && !f.people.Watching {
		f.View.Frame.Net = render.Net{Ping: max(stats.RTT, time.Microsecond), Delay: stats.Delay, Rollback: f.shell.Debug.DeepestLately(), Route: stats.Way(), Slow: stats.Slow}
	}
	f.View.HideHUD = f.ended
	previous, current := f.Match.Previous(), f.Match.State()
	if !stats.Online {
		current = f.View.Foresee(current, f.controls, f.people.Slots...)
	}
	f.View.NoSmoothing, f.View.Ghosts = false, nil
	if d := &f.shell.Debug; d.Shown && stats.Online {
		f.View.NoSmoothing = !d.Smoothing || !d.Prediction
		if d.Ghosts {
			f.View.Ghosts = f.Match.Confirmed()
		}
		if !d.Prediction {
			previous, current = nil, f.Match.Confirmed()
		}
	}
	f.View.Draw(b, previous, current, blend)
	if f.ended {
		return
	}
	if state := f.Match.State(); state.Mode.Info().MaxPlayers > 2 {
		f.controls.drawKeysAndTips(b, state, f.people.Slots)
	} else {
		f.controls.DrawKeys(b)
	}
	if !stats.Online { // where the line about the link goes
		f.controls.drawMenuHint(b)
	}
	f.drawSet(b)
	f.owner.DrawOver(b)
}

// set returns the running score, if there is one worth showing.
func (f *Screen) set() *evening.Set {
	set := f.owner.Set()
	if set == nil || len(set.Names) != len(f.Match.Setup().Players) || set.FirstTo == 1 || set.FirstTo == 0 && set.Played == 0 {
		return nil
	}
	return set
}

// appendScore gives a set's wins in the order of the slots, and its length.
func appendScore(text []byte, set *evening.Set) []byte {
	for side := range set.Names {
		if side > 0 {
			text = append(text, " - "...)
		}
		text = strconv.AppendInt(text, int64(set.Wins[side]), 10)
	}
	if set.FirstTo > 0 {
		text = strconv.AppendInt(append(text, "  ·  first to "...), int64(set.FirstTo), 10)
	}
	return text
}

// drawSet hangs the score above the timer.
func (f *Screen) drawSet(b *ui.Batch) {
	set := f.set()
	if set == nil {
		return
	}
	f.text = appendScore(append(f.text[:0], "Set  "...), set)
	width := 14 + 6.4*float64(len(f.text))
	b.Slab(ui.Rect{X: (ui.Width - width) / 2, W: width, H: 15}, 0, paint.Ink)
	b.Bytes(f.text, ui.Width/2, 7.5, ui.Style{Face: ui.Bold, Size: 13, Align: ui.Centre, Colour: paint.Gold})
}
