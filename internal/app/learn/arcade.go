package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/local"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/ladder"
	"github.com/backstep-game/backstep/internal/play/match"
)

func (g *Screens) openArcade() { g.withProgress(g.offerLadders) }

// offerLadders asks for a level, and says how far the player has got at each.
func (g *Screens) offerLadders(progress *settings.Progress) {
	sh := g.Shell
	var items []menu.Item
	focus := bot.Easy
	for level := range bot.Master + 1 {
		run, underWay := ladder.Resume(g.Rules, progress, level)
		cleared := g.clearedBy(progress, level)
		status, help := "", "Beat the whole cast, then yourself, and then Midnight."
		if len(cleared) > 0 {
			status, help = strings.Repeat("★", min(len(cleared), ladder.MaxRungs)), "Cleared by "+strings.Join(cleared, ", ")+"."
			focus = max(focus, min(level+1, bot.Master))
		}
		if underWay {
			status, focus = fmt.Sprintf("%s, fight %d of %d  %s", g.Rules.Characters[run.Fighter].Name, run.Beaten+1, len(run.Rungs), status), level
		}
		items = append(items, menu.Item{Label: local.LevelNames[level], Help: help, Value: func() string { return status }, Do: func() {
			sh.Pop()
			if underWay {
				g.showLadder(run)
			} else {
				g.newClimb(level)
			}
		}})
	}
	d := sh.NewDialog("Arcade", "Choose a ladder. Your place on each is saved after every fight.", items...)
	d.Menu.At = int(focus)
	d.Widen(0)
	sh.Push(d)
}

// clearedBy names the fighters who have reached a ladder's top.
func (g *Screens) clearedBy(progress *settings.Progress, level bot.Level) (names []string) {
	for i := range g.Rules.Characters {
		if c := &g.Rules.Characters[i]; slices.Contains(progress.Ladders[level.String()].Cleared, c.ID) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (g *Screens) newClimb(level bot.Level) {
	g.chooseFighter("Arcade", func(fighter uint8) {
		run := ladder.New(g.Rules, fighter, level)
		g.noteRun(*run)
		g.showLadder(run)
	})
}

// ladderScreen shows a climb between its fights.
type ladderScreen struct {
	screens        *Screens
	shell          *shell.Shell
	rules          *sim.Rules
	run            *ladder.Run
	menu           menu.Menu
	heading, tally string
	since          float64
}

func (g *Screens) showLadder(run *ladder.Run) {
	sh := g.Shell
	l := &ladderScreen{screens: g, shell: sh, rules: run.Rules, run: run, since: sh.Seconds, heading: "Arcade: " + local.LevelNames[run.Level]}
	l.tally = fmt.Sprintf("Fight %d of %d  ·  %s", run.Beaten+1, len(run.Rungs), losses(run))
	l.menu = menu.Menu{Box: ui.Rect{X: 600, Y: 376, W: 290, H: 32}, Gap: 9, Lean: ui.Lean, Items: []menu.Item{
		{Label: "Fight", Do: l.fight},
		{Label: "Start over", Help: "From the bottom, with any fighter.", Do: func() {
			sh.Pop()
			g.newClimb(run.Level)
		}},
		{Label: "Title screen", Help: "Your place is kept.", Do: sh.ToTitle},
	}}
	sh.Push(l)
}

func losses(run *ladder.Run) string {
	switch run.Continues {
	case 0:
		return "no losses"
	case 1:
		return "1 loss"
	}
	return fmt.Sprintf("%d losses", run.Continues)
}

func (l *ladderScreen) fight() {
	g := l.screens
	setup, level := l.run.Next(g.Seed())
	began := func() {
		l.run.Begin()
		g.noteRun(*l.run)
	}
	g.Local.Start(local.Plan{
		Rules: l.rules, Setup: setup, Bots: []*match.Bot{nil, {Seed: uint64(g.Seed()), Level: level}}, Seats: []input.Seat{input.Alone},
		Began: began, Choices: l.record,
	})
}

// record saves a fight's result, and gives the results screen its menu.
func (l *ladderScreen) record(final *sim.State, again func()) []menu.Item {
	g, run := l.screens, l.run
	won := run.Score(final)
	g.noteRun(*run)
	toLadder := func() {
		g.Shell.Leave(l)
		g.showLadder(run)
	}
	leave := menu.Item{Label: "Title screen", Do: g.Shell.ToTitle}
	switch {
	case run.Cleared():
		return []menu.Item{{Label: "To the top", Do: l.ending}}
	case won:
		return []menu.Item{{Label: "Next opponent", Do: toLadder}, leave}
	}
	return []menu.Item{{Label: "Continue", Do: again}, {Label: "See the ladder", Do: toLadder}, leave}
}

func (l *ladderScreen) ending() {
	g, run := l.screens, l.run
	g.Shell.Leave(l)
	items := []menu.Item{{Label: "Title screen", Do: g.Shell.ToTitle}}
	if next := run.Level + 1; next <= bot.Master {
		items = slices.Insert(items, 0, menu.Item{Label: "Another ladder", Do: g.Shell.Instead(g.openArcade)})
	}
	g.celebrate(run.Fighter, "Champion", fmt.Sprintf("%s has beaten everyone, and stopped the clock. The half second is yours to keep.\n%s ladder, %s.",
		g.Rules.Characters[run.Fighter].Name, local.LevelNames[run.Level], losses(run)), items...)
}

func (l *ladderScreen) Update() {
	l.shell.WorkOrLeave(&l.menu)
}

// palette is the colours that a rung's opponent will wear.
func (l *ladderScreen) palette(rung ladder.Rung) int {
	if rung.Opponent == l.run.Fighter {
		return 1
	}
	return 0
}

func (l *ladderScreen) Draw(b *ui.Batch) {
	sh, run := l.shell, l.run
	next := run.Rungs[run.Beaten]
	sh.Art.Stage(b, &l.rules.Stages[next.Stage], sh.Seconds)
	b.Dim(0.35)
	in := sh.Ease(l.since, 0.6)
	sh.Art.Fighter(b, &l.rules.Characters[next.Opponent], l.palette(next), sim.Fighter{Facing: -1}, 740+300*(1-in), 384, 1.5, sh.Seconds)
	b.Gradient(ui.Rect{Y: 300, W: ui.Width, H: 60}, paint.Ink.Fade(0), paint.Ink.Fade(0.9))
	b.Fill(ui.Rect{Y: 360, W: ui.Width, H: ui.Height - 360}, paint.Ink.Fade(0.9))
	b.Poly(paint.Night, paint.Pt{}, paint.Pt{X: 560}, paint.Pt{X: 560 - ui.Lean*ui.Height, Y: ui.Height}, paint.Pt{Y: ui.Height})
	b.Heading(l.heading)
	l.drawRungs(b, in)
	b.Text(l.tally, 745, 348, ui.Style{Face: ui.Bold, Size: 18, Align: ui.Centre, Colour: paint.Gold, Outline: true})
	l.menu.Draw(b)
	sh.Footer(b).Add(shell.AcceptKey, "Choose").Add(shell.BackKey, "Back").Help(l.menu.Focused().Help)
}

func (l *ladderScreen) drawRungs(b *ui.Batch, in float64) {
	const bottom, room = 490, 390
	sh, run := l.shell, l.run
	pitch := min(96, room/float64(len(run.Rungs)))
	place := func(rung float64) ui.Rect {
		up := pitch * (rung + 1)
		return ui.Rect{X: 110 + ui.Lean*up, Y: bottom - up + 8, W: 296, H: pitch * 0.8}
	}
	for i, rung := range run.Rungs {
		box, c := place(float64(i)), &l.rules.Characters[rung.Opponent]
		edge, name, note := paint.Dusk, ui.Style{Face: ui.Display, Size: box.H * 0.42, Fit: 170}, l.rules.Stages[rung.Stage].Name
		switch len(run.Rungs) - i {
		case 2:
			note, name.Lower = "Your afterimage", paint.Violet
		case 1:
			note, name.Lower = "The town clock", paint.Coral
		}
		if i == run.Beaten {
			edge = paint.Gold
		} else if i < run.Beaten {
			name.Colour, note = paint.Mist, "✓ Beaten"
		}
		b.Slab(box.Inset(-3), ui.Lean, edge)
		b.Slab(box, ui.Lean, paint.Ink)
		face := ui.Rect{X: box.X + box.W - box.H*1.15, Y: box.Y, W: box.H * 1.15, H: box.H}
		sh.Art.Portrait(b, c, l.palette(rung), face, ui.Lean, paint.Teal)
		if i < run.Beaten {
			b.Slab(face, ui.Lean, paint.Ink.Fade(0.65))
		}
		b.Text(c.Name, box.X+24, box.Y+box.H*0.38, name)
		style := ui.Style{Face: ui.Bold, Size: 13, Colour: paint.Mist, Fit: 170}
		if i < run.Beaten {
			style.Colour = paint.Lime
		}
		b.Text(note, box.X+20, box.Y+box.H*0.76, style)
	}
	// The player's own face climbs up from the last rung.
	you := place(float64(run.Beaten) - float64(min(run.Beaten, 1))*(1-in))
	you.X, you.W = you.X-you.H*1.1-18, you.H*1.1
	b.Slab(you.Inset(-3), ui.Lean, paint.Gold)
	sh.Art.Portrait(b, &l.rules.Characters[run.Fighter], 0, you, ui.Lean, paint.Coral)
}
