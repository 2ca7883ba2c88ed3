package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/ladder"
	"github.com/backstep-game/backstep/internal/play/match"
)

var levelNames = [...]string{bot.Easy: "Easy", bot.Normal: "Normal", bot.Hard: "Hard"}

// openArcade asks for a level, and says how far the player has got at each.
func (a *App) openArcade() {
	store, err := settings.OpenProgress(a.configFolder)
	if err != nil {
		a.warn(err)
	}
	var items []menu.Item
	focus := bot.Easy
	for level := range bot.Hard + 1 {
		run, underWay := ladder.Resume(a.rules, &store.Value, level)
		cleared := a.clearedBy(&store.Value, level)
		status, help := "", "Beat the whole cast, and then yourself."
		if len(cleared) > 0 {
			status, help = strings.Repeat("★", min(len(cleared), ladder.MaxRungs)), "Cleared by "+strings.Join(cleared, ", ")+"."
			focus = max(focus, min(level+1, bot.Hard))
		}
		if underWay {
			status, focus = fmt.Sprintf("%s, fight %d of %d  %s", a.rules.Characters[run.Fighter].Name, run.Beaten+1, len(run.Rungs), status), level
		}
		items = append(items, menu.Item{Label: levelNames[level], Help: help, Value: func() string { return status }, Do: func() {
			if a.pop(); underWay {
				a.showLadder(run)
			} else {
				a.newClimb(level)
			}
		}})
	}
	d := a.newDialog("Arcade", "Choose a ladder. Your place on each is saved after every fight.", items...)
	d.menu.At, d.menu.Box.X, d.menu.Box.W = int(focus), d.box.X+40, d.box.W-80
	a.push(d)
}

// clearedBy names the fighters who have reached a ladder's top.
func (a *App) clearedBy(progress *settings.Progress, level bot.Level) (names []string) {
	for i := range a.rules.Characters {
		if c := &a.rules.Characters[i]; slices.Contains(progress.Ladders[level.String()].Cleared, c.ID) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (a *App) newClimb(level bot.Level) {
	a.chooseFighter("Arcade", func(fighter uint8) { a.showLadder(ladder.New(a.rules, fighter, level)) })
}

// ladderScreen shows a climb between its fights.
type ladderScreen struct {
	app            *App
	run            *ladder.Run
	menu           menu.Menu
	heading, tally string
	since          float64
}

func (a *App) showLadder(run *ladder.Run) {
	l := &ladderScreen{app: a, run: run, since: a.seconds, heading: "Arcade: " + levelNames[run.Level]}
	l.tally = fmt.Sprintf("Fight %d of %d  ·  %s", run.Beaten+1, len(run.Rungs), losses(run))
	l.menu = menu.Menu{Box: ui.Rect{X: 600, Y: 376, W: 290, H: 32}, Gap: 9, Lean: ui.Lean, Items: []menu.Item{
		{Label: "Fight", Do: l.fight},
		{Label: "Start over", Help: "From the bottom, with any fighter.", Do: func() {
			a.pop()
			a.newClimb(run.Level)
		}},
		{Label: "Title screen", Help: "Your place is kept.", Do: a.toTitle},
	}}
	a.push(l)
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
	a := l.app
	setup, level := l.run.Next(a.seed())
	a.noteProgress(l.run.Note)
	a.startBout(bout{setup: setup, bots: []*match.Bot{nil, {Seed: uint64(a.seed()), Level: level}}, seats: []input.Seat{input.Alone}, choices: l.score})
}

// score saves a fight's result, and gives the results screen its menu.
func (l *ladderScreen) score(f *fight) []menu.Item {
	a, run := l.app, l.run
	won := run.Score(f.match.Confirmed())
	a.noteProgress(run.Note)
	toLadder := func() {
		a.leave(l)
		a.showLadder(run)
	}
	leave := menu.Item{Label: "Title screen", Do: a.toTitle}
	switch {
	case run.Cleared():
		return []menu.Item{{Label: "To the top", Do: l.ending}}
	case won:
		return []menu.Item{{Label: "Next opponent", Do: toLadder}, leave}
	}
	return []menu.Item{{Label: "Continue", Do: f.again}, {Label: "See the ladder", Do: toLadder}, leave}
}

func (l *ladderScreen) ending() {
	a, run := l.app, l.run
	a.leave(l)
	items := []menu.Item{{Label: "Title screen", Do: a.toTitle}}
	if next := run.Level + 1; next <= bot.Hard {
		items = slices.Insert(items, 0, menu.Item{Label: "Another ladder", Do: a.instead(a.openArcade)})
	}
	a.celebrate(run.Fighter, "Champion", fmt.Sprintf("%s has beaten everyone, and outrun the one who was always half a second behind.\n%s ladder, %s.",
		a.rules.Characters[run.Fighter].Name, levelNames[run.Level], losses(run)), items...)
}

func (l *ladderScreen) update() {
	if !l.app.wentBack() {
		l.app.work(&l.menu)
	}
}

// palette is the colours that a rung's opponent will wear.
func (l *ladderScreen) palette(rung ladder.Rung) int {
	if rung.Opponent == l.run.Fighter {
		return 1
	}
	return 0
}

func (l *ladderScreen) draw(b *ui.Batch) {
	a, run := l.app, l.run
	next := run.Rungs[run.Beaten]
	a.art.Stage(b, &a.rules.Stages[next.Stage], a.seconds)
	b.Dim(0.35)
	in := a.ease(l.since, 0.6)
	a.art.Fighter(b, &a.rules.Characters[next.Opponent], l.palette(next), sim.Fighter{Facing: -1}, 740+300*(1-in), 384, 1.5, a.seconds)
	b.Gradient(ui.Rect{Y: 300, W: ui.Width, H: 60}, paint.Ink.Fade(0), paint.Ink.Fade(0.9))
	b.Fill(ui.Rect{Y: 360, W: ui.Width, H: ui.Height - 360}, paint.Ink.Fade(0.9))
	b.Poly(paint.Night, paint.Pt{}, paint.Pt{X: 560}, paint.Pt{X: 560 - ui.Lean*ui.Height, Y: ui.Height}, paint.Pt{Y: ui.Height})
	b.Heading(l.heading)
	l.drawRungs(b, in)
	b.Text(l.tally, 745, 348, ui.Style{Face: ui.Bold, Size: 18, Align: ui.Centre, Colour: paint.Gold, Outline: true})
	l.menu.Draw(b)
	a.footer(b).add(acceptKey, "Choose").add(backKey, "Back").help(l.menu.Focused().Help)
}

func (l *ladderScreen) drawRungs(b *ui.Batch, in float64) {
	const bottom, room = 490, 390
	a, run := l.app, l.run
	pitch := min(96, room/float64(len(run.Rungs)))
	place := func(rung float64) ui.Rect {
		up := pitch * (rung + 1)
		return ui.Rect{X: 110 + ui.Lean*up, Y: bottom - up + 8, W: 296, H: pitch - 20}
	}
	for i, rung := range run.Rungs {
		box, c := place(float64(i)), &a.rules.Characters[rung.Opponent]
		edge, name, note := paint.Dusk, ui.Style{Face: ui.Display, Size: box.H * 0.42, Fit: 170}, a.rules.Stages[rung.Stage].Name
		if i == len(run.Rungs)-1 {
			note, name.Lower = "Your afterimage", paint.Violet
		}
		if i == run.Beaten {
			edge = paint.Gold
		} else if i < run.Beaten {
			name.Colour, note = paint.Mist, "✓ Beaten"
		}
		b.Slab(box.Inset(-3), ui.Lean, edge)
		b.Slab(box, ui.Lean, paint.Ink)
		face := ui.Rect{X: box.X + box.W - box.H*1.15, Y: box.Y, W: box.H * 1.15, H: box.H}
		if a.art.Portrait(b, c, l.palette(rung), face, ui.Lean, paint.Teal); i < run.Beaten {
			b.Slab(face, ui.Lean, paint.Ink.Fade(0.65))
		}
		b.Text(c.Name, box.X+24, box.Y+box.H*0.38, name)
		style := ui.Style{Face: ui.Bold, Size: 14, Colour: paint.Mist, Fit: 170}
		if i < run.Beaten {
			style.Colour = paint.Lime
		}
		b.Text(note, box.X+20, box.Y+box.H*0.76, style)
	}
	// The player's own face climbs up from the last rung.
	you := place(float64(run.Beaten) - float64(min(run.Beaten, 1))*(1-in))
	you.X, you.W = you.X-you.H*1.1-18, you.H*1.1
	b.Slab(you.Inset(-3), ui.Lean, paint.Gold)
	a.art.Portrait(b, &a.rules.Characters[run.Fighter], 0, you, ui.Lean, paint.Coral)
}
