package app

import (
	"github.com/backstep-game/backstep/internal/app/frameloop"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// titleEntries is the title screen's menu. It has room for ten.
func (a *App) titleEntries() []menu.Item {
	return []menu.Item{
		{Label: "Play the CPU", Help: "Best of three, at any of three levels.", Do: func() { a.askLevel(a.playCPU) }},
		{Label: "Host online", Help: "Open a room, and send a friend its invite.", Do: a.hostDuel},
		{Label: "Join online", Help: "Play or watch, with a friend's invite.", Do: a.askInvite},
		{Label: "Lobby", Help: "Quick match and public rooms on a server, or codes with none.", Do: a.openLobby},
		{Label: "Two players", Help: "On this machine, with one keyboard or with pads.", Do: a.playShared},
		{Label: "Arena", Help: "Two to four players, platforms and weapons; here or online.", Do: a.openArena},
		{Label: "Learn and train", Help: "A two-minute tutorial, the arcade ladder and training.", Do: a.openAlone},
		{Label: "Replays", Help: "Every match is recorded.", Do: a.openReplays},
		{Label: "Settings", Help: "Keys, pads, sound and comfort.", Do: a.openSettings},
		{Label: "Quit", Do: func() { a.popTo(nil) }},
	}
}

// askLevel has the player choose how well the CPU plays.
func (a *App) askLevel(then func(bot.Level)) {
	item := func(level bot.Level, help string) menu.Item {
		return menu.Item{Label: levelNames[level], Help: help, Do: a.instead(func() { then(level) })}
	}
	d := a.newDialog("CPU level", "",
		item(bot.Easy, "For learning the buttons."),
		item(bot.Normal, "A fair fight."),
		item(bot.Hard, "It punishes mistakes."))
	d.menu.At = 1
	a.push(d)
}

// title is the first screen. Two bots fight behind its menu.
type title struct {
	app   *App
	menu  menu.Menu
	demo  *match.Match
	view  *fightView
	clock frameloop.Accumulator
}

func (a *App) newTitle() *title {
	items := a.titleEntries()
	pitch := min(45, 340/float64(len(items)))
	t := &title{app: a, menu: menu.Menu{Items: items, Box: ui.Rect{X: 84, Y: 158, W: 236, H: pitch * 0.8}, Gap: pitch * 0.2, Lean: 0.16}}
	t.nextDemo()
	return t
}

func (t *title) nextDemo() {
	a := t.app
	pick := func(count int) uint8 { return uint8(a.seed() % uint32(count)) }
	cast := len(a.rules.Characters)
	first := pick(cast)
	setup := sim.Duel(first, uint8((int(first)+1+int(pick(max(cast-1, 1))))%cast))
	stages := a.rules.StagesFor(sim.ModeDuel)
	setup.Stage, setup.Seed, setup.RoundsToWin = stages[pick(len(stages))], a.seed(), 1
	demo, err := match.NewLocal(match.Options{Rules: a.rules}, setup,
		[]*match.Bot{{Seed: uint64(a.seed()), Level: bot.Hard}, {Seed: uint64(a.seed()), Level: bot.Hard}})
	if err != nil {
		a.logf("%v", err)
		return
	}
	t.demo, t.view = demo, a.follow(demo)
	t.view.silent, t.view.HideHUD, t.view.Shift = true, true, t.clearOfMenu()
}

func (t *title) run() {
	a := t.app
	if a.page() != 0 || a.loading || t.demo == nil {
		return
	}
	for range t.clock.Advance(a.elapsed, 1) {
		t.demo.Tick(a.now, nil)
		t.view.settle(t.demo.Confirmed())
	}
	t.view.Shift += (t.clearOfMenu() - t.view.Shift) * min(2*a.elapsed.Seconds(), 1)
	if t.demo.Over() {
		t.nextDemo()
		a.shown = nil // wipe
	}
}

// clearOfMenu returns the shift that keeps the fighters in what the menu leaves
// of the screen. In a corner the camera stops, and they are off its centre.
func (t *title) clearOfMenu() float64 {
	state := t.demo.State()
	middle := float64(state.Fighters[0].Pos.X+state.Fighters[1].Pos.X) / 2
	return min(max(170-330*middle/float64(t.app.rules.Stages[state.Stage].HalfWidth), 0), 254)
}

func (t *title) update() { t.app.work(&t.menu) }

func (t *title) draw(b *ui.Batch) {
	a := t.app
	if t.demo != nil {
		t.view.draw(b, t.demo.Previous(), t.demo.State(), t.clock.Blend())
	}
	b.Poly(paint.Night, paint.Pt{}, paint.Pt{X: 342}, paint.Pt{X: 256, Y: ui.Height}, paint.Pt{Y: ui.Height})
	b.Dots([4]paint.Pt{{X: 340}, {X: 420}, {X: 334, Y: ui.Height}, {X: 254, Y: ui.Height}}, [4]float64{1, 0, 0, 1}, 9, paint.Night)
	b.Logo(265, 72, 450, a.seconds)
	t.menu.Draw(b)
	a.footer(b).add(upKey, "").add(downKey, "Move").add(acceptKey, "Choose").help(t.menu.Focused().Help)
}
