package app

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/backstep-game/backstep/internal/app/frameloop"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

var takeOverKey = newShortcut(input.KeyT, input.PadBack)

// takeover is a replay played on from one of its frames.
type takeover struct {
	*training.Takeover
	app      *App
	watch    *watch
	view     *fightView
	controls *controls
	clock    frameloop.Accumulator
	slot     int // of this try
	text     []byte
}

// offerTakeover asks whom to play and against what.
func (w *watch) offerTakeover() {
	a, state := w.app, w.cursor.State()
	switch {
	case w.replay.Rules.Stages[state.Stage].Mode != sim.ModeDuel:
		a.mention("Only a duel can be taken over")
		return
	case state.Phase == sim.Over:
		a.mention("The match is over here: go back a little")
		return
	}
	t := &takeover{Takeover: training.TakeOver(w.replay, w.cursor, 0, training.Recorded), app: a, watch: w, controls: a.newControls(input.Alone)}
	t.view = a.newFightView(w.replay.Rules, state.Stage)
	d := a.newDialog("Take over", fmt.Sprintf("Play on from frame %d. You can try the moment as often as you like.", w.cursor.Frame()),
		slices.Concat([]menu.Item{{Label: "Start", Do: func() {
			a.pop()
			t.Takeover = training.TakeOver(w.replay, w.cursor, t.Slot, t.Rival)
			t.OnStep = t.view.step
			t.began()
			a.push(t)
		}}}, t.choices())...)
	d.menu.Box.X, d.menu.Box.W = d.box.X+50, d.box.W-100
	a.push(d)
}

func (t *takeover) choices() []menu.Item {
	var players []string
	for slot, f := range t.State().Slots() {
		players = append(players, fmt.Sprintf("P%d %s", slot+1, t.view.rules.Characters[f.Character].Name))
	}
	return []menu.Item{
		menu.Choose("Play as", "", &t.Slot, players),
		menu.Choose("Against", "The recording presses what was pressed, whatever you do.", &t.Rival, training.RivalNames),
	}
}

func (t *takeover) retry() {
	t.Retry()
	t.began()
}

func (t *takeover) began() {
	t.slot, t.view.frame.Names = t.Slot, t.watch.view.frame.Names
	for slot := range t.State().Slots() {
		if slot == t.Slot {
			t.view.frame.Names[slot] = "You"
		} else if t.Rival != training.Recorded {
			t.view.frame.Names[slot] = "CPU"
		}
	}
	t.view.jump(t.State())
}

func (t *takeover) fightView() *fightView { return t.view }

func (t *takeover) close() { t.app.mixer.Hush() }

func (t *takeover) run() {
	a := t.app
	playing := a.top() == screen(t) && !a.loading
	if t.controls.listen(playing); !playing {
		return
	}
	for range t.clock.Advance(a.elapsed, 1) {
		t.Tick(t.controls.peek()[0])
		t.controls.consume()
		t.view.settle(t.State())
	}
}

func (t *takeover) update() {
	a := t.app
	switch {
	case a.said.Has(input.Pause) || t.controls.interrupted():
		t.pause()
	case t.controls.pressed(resetKey):
		t.retry()
	}
}

func (t *takeover) pause() {
	a, items := t.app, t.choices()
	for i := range items {
		step := items[i].Step
		items[i].Step = func(by int) {
			step(by)
			t.retry()
		}
	}
	d := a.newDialog("Paused", "", slices.Concat([]menu.Item{
		{Label: "Resume", Do: a.pop},
		{Label: "Try again", Do: a.instead(t.retry)},
	}, items, []menu.Item{
		{Label: "Move list", Do: func() { a.openMoves(t.view.rules, int(t.State().Fighters[t.slot].Character), t.controls) }},
		{Label: "Back to the replay", Do: func() { a.leave(t) }},
	})...)
	d.box.X, d.box.W = d.box.X-70, d.box.W+140
	d.menu.Box.X, d.menu.Box.W = d.box.X+40, d.box.W-80
	a.push(pauseMenu{d})
}

func (t *takeover) draw(b *ui.Batch) {
	blend := t.clock.Blend()
	if t.app.top() != screen(t) {
		blend = 1
	}
	t.view.Boxes = t.watch.showBoxes
	t.view.draw(b, t.Previous(), t.State(), blend)
	t.controls.drawKeys(b)
	t.controls.drawOffers(b, ui.Height-14, offer{resetKey, "Try again"}, offer{pauseKey, "Menu"})
	if left := t.Waiting(); left > 0 {
		t.text = strconv.AppendInt(append(t.text[:0], "Try "...), int64(t.Tries()), 10)
		b.Bytes(t.text, ui.Width/2, 170, ui.Style{Face: ui.Display, Size: 56, Align: ui.Centre, Lower: paint.Player(t.slot)})
		b.Bar(ui.Rect{X: ui.Width/2 - 80, Y: 206, W: 160, H: 8}, float64(left)/training.ReadyFrames, paint.Player(t.slot))
		where := "You are on the left"
		if t.State().Fighters[t.slot].Side < 0 {
			where = "You are on the right"
		}
		b.Text(where, ui.Width/2, 232, ui.Style{Face: ui.Bold, Size: 19, Align: ui.Centre, Outline: true})
	} else if t.Spent() && t.State().Phase == sim.Fight {
		b.Text("The recording has ended", ui.Width/2, 136, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre, Colour: paint.Gold, Outline: true})
	}
}
