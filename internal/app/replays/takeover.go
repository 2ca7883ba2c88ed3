package replays

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

var takeOverKey = shell.NewShortcut(input.KeyT, input.PadBack)

// Takeover is a replay played on from one of its frames.
type Takeover struct {
	*training.Takeover
	shell    *shell.Shell
	watch    *Player
	view     *fight.View
	controls *fight.Controls
	clock    frameloop.Accumulator
	slot     int // of this try
	text     []byte
}

// offerTakeover asks whom to play and against what.
func (w *Player) offerTakeover() {
	sh, state := w.shell, w.Cursor.State()
	switch {
	case state.Mode != training.Mode:
		sh.Mention("Only a duel can be taken over")
		return
	case state.Phase == sim.Over:
		sh.Mention("The match is over here: go back a little")
		return
	}
	t := &Takeover{Takeover: training.TakeOver(w.replay, w.Cursor, 0, training.Recorded), shell: sh, watch: w, controls: fight.NewControls(sh, input.Alone)}
	t.view = fight.NewView(sh, w.replay.Rules, state.Stage)
	t.view.Dress(w.replay.Setup)
	d := sh.NewDialog("Take over", fmt.Sprintf("Play on from frame %d. You can try the moment as often as you like.", w.Cursor.Frame()),
		slices.Concat([]menu.Item{{Label: "Start", Do: func() {
			sh.Pop()
			t.Takeover = training.TakeOver(w.replay, w.Cursor, t.Slot, t.Rival)
			t.OnStep = t.view.Step
			t.began()
			sh.Push(t)
		}}}, t.choices())...)
	d.Menu.Box.X, d.Menu.Box.W = d.Box.X+50, d.Box.W-100
	sh.Push(d)
}

func (t *Takeover) choices() []menu.Item {
	var players []string
	for slot, f := range t.State().Slots() {
		players = append(players, fmt.Sprintf("P%d %s", slot+1, t.view.Rules.Characters[f.Character].Name))
	}
	return []menu.Item{
		menu.Choose("Play as", "", &t.Slot, players),
		menu.Choose("Against", "The recording presses what was pressed, whatever you do.", &t.Rival, training.RivalNames),
	}
}

func (t *Takeover) retry() {
	t.Retry()
	t.began()
}

func (t *Takeover) began() {
	t.slot, t.view.Names = t.Slot, slices.Clone(t.watch.view.Names)
	for slot := range t.State().Slots() {
		if slot == t.Slot {
			t.view.Names[slot] = "You"
		} else if t.Rival != training.Recorded {
			t.view.Names[slot] = "CPU"
		}
	}
	t.view.Jump(t.State())
}

func (t *Takeover) Scene() shell.Scene { return t.view.Scene() }

func (t *Takeover) Close() { t.shell.Mixer.Hush() }

func (t *Takeover) Run() {
	sh := t.shell
	playing := sh.Active(t)
	t.controls.Listen(playing)
	if !playing {
		return
	}
	for range t.clock.Advance(sh.Elapsed, 1) {
		t.Tick(t.controls.Peek()[0])
		t.controls.Consume()
		t.view.Settle(t.State())
	}
}

func (t *Takeover) Update() {
	sh := t.shell
	switch {
	case sh.Said.Has(input.Pause) || t.controls.Interrupted():
		t.pause()
	case t.controls.Pressed(fight.ResetKey):
		t.retry()
	}
}

func (t *Takeover) pause() {
	sh, items := t.shell, t.choices()
	for i := range items {
		step := items[i].Step
		items[i].Step = func(by int) {
			step(by)
			t.retry()
		}
	}
	d := sh.NewDialog("Paused", "", slices.Concat([]menu.Item{
		{Label: "Resume", Do: sh.Pop},
		{Label: "Try again", Do: sh.Instead(t.retry)},
	}, items, []menu.Item{
		{Label: "Move list", Do: func() { t.controls.OpenMoves(t.view.Rules, int(t.State().Fighters[t.slot].Character)) }},
		{Label: "Back to the replay", Do: func() { sh.Leave(t) }},
	})...)
	d.Widen(140)
	fight.PushPause(sh, d)
}

func (t *Takeover) Draw(b *ui.Batch) {
	blend := t.clock.Blend()
	if t.shell.Top() != t {
		blend = 1
	}
	t.view.Boxes = t.watch.showBoxes
	t.view.Draw(b, t.Previous(), t.view.Foresee(t.State(), t.controls, t.slot), blend)
	t.controls.DrawKeys(b)
	t.controls.DrawOffers(b, ui.Height-14, fight.ResetKey.Does("Try again"), shell.PauseKey.Does("Menu"))
	if left := t.Waiting(); left > 0 {
		t.text = strconv.AppendInt(append(t.text[:0], "Try "...), int64(t.Tries()), 10)
		b.Bytes(t.text, ui.Width/2, ui.Height-62, ui.Style{Face: ui.Display, Size: 48, Align: ui.Centre, Lower: paint.Player(t.slot)})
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
