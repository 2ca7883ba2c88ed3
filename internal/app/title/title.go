// Package title is the first screen. It is given its menu, and knows no other screen.
package title

import (
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/version"
)

// Screen is the first screen. Two bots fight behind its menu.
type Screen struct {
	shell *shell.Shell
	rules *sim.Rules
	seed  func() uint32
	menu  menu.Menu
	demo  *match.Match
	view  *fight.View
	clock frameloop.Accumulator
}

// New returns the title screen. Its menu has room for ten items.
func New(sh *shell.Shell, rules *sim.Rules, seed func() uint32, items []menu.Item) *Screen {
	pitch := min(45, 340/float64(len(items)))
	t := &Screen{shell: sh, rules: rules, seed: seed, menu: menu.Menu{Items: items, Box: ui.Rect{X: 84, Y: 158, W: 236, H: pitch * 0.8}, Gap: pitch * 0.2, Lean: 0.16}}
	t.nextDemo()
	return t
}

func (t *Screen) nextDemo() {
	sh := t.shell
	pick := func(count int) uint8 { return uint8(t.seed() % uint32(count)) }
	cast := len(t.rules.Characters)
	first := pick(cast)
	setup := sim.Duel(first, uint8((int(first)+1+int(pick(max(cast-1, 1))))%cast))
	stages := t.rules.StagesFor(sim.ModeDuel)
	setup.Stage, setup.Seed, setup.RoundsToWin = stages[pick(len(stages))], t.seed(), 1
	demo, err := match.NewLocal(match.Options{Rules: t.rules}, setup,
		[]*match.Bot{{Seed: uint64(t.seed()), Level: bot.Hard}, {Seed: uint64(t.seed()), Level: bot.Hard}})
	if err != nil {
		sh.Logf("%v", err)
		return
	}
	t.demo, t.view = demo, fight.Follow(sh, demo)
	t.view.Silent, t.view.HideHUD, t.view.Shift = true, true, t.clearOfMenu()
}

func (t *Screen) Run() {
	sh := t.shell
	if !sh.Shows(t) || sh.Loading || t.demo == nil {
		return
	}
	for range t.clock.Advance(sh.Elapsed, 1) {
		t.demo.Tick(sh.Now, nil)
		t.view.Settle(t.demo.Confirmed())
	}
	t.view.Shift += (t.clearOfMenu() - t.view.Shift) * min(2*sh.Elapsed.Seconds(), 1)
	if t.demo.Over() {
		t.nextDemo()
		sh.Wipe()
	}
}

// clearOfMenu returns the shift that keeps the fighters in what the menu leaves
// of the screen. In a corner the camera stops, and they are off its centre.
func (t *Screen) clearOfMenu() float64 {
	state := t.demo.State()
	middle := float64(state.Fighters[0].Pos.X+state.Fighters[1].Pos.X) / 2
	return min(max(170-330*middle/float64(t.rules.Stages[state.Stage].HalfWidth), 0), 254)
}

func (t *Screen) Update() { t.shell.Work(&t.menu) }

func (t *Screen) Draw(b *ui.Batch) {
	sh := t.shell
	if t.demo != nil {
		t.view.Draw(b, t.demo.Previous(), t.demo.State(), t.clock.Blend())
	}
	b.Poly(paint.Night, paint.Pt{}, paint.Pt{X: 342}, paint.Pt{X: 256, Y: ui.Height}, paint.Pt{Y: ui.Height})
	b.Dots([4]paint.Pt{{X: 340}, {X: 420}, {X: 334, Y: ui.Height}, {X: 254, Y: ui.Height}}, [4]float64{1, 0, 0, 1}, 9, paint.Night)
	b.Logo(265, 72, 450, sh.Seconds)
	t.menu.Draw(b)
	b.Text(version.Number, ui.Width-12, shell.FooterY-30, ui.Style{Face: ui.Bold, Size: 14, Align: ui.Right, Outline: true})
	sh.Footer(b).Pair(shell.UpKey, shell.DownKey, "Move").Add(shell.AcceptKey, "Choose").Help(t.menu.Focused().Help)
}
