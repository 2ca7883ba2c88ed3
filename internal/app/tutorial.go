package app

import (
	"math"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/frameloop"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/internal/play/tutorial"
)

var (
	skipKey = newShortcut(input.KeyTab, input.PadBack)
	praises = [...]string{"Nice!", "Good!", "That's it!", "Sharp!", "Great!"}
)

// tutorialScreen shows the lessons over their fight.
type tutorialScreen struct {
	app      *App
	course   *tutorial.Tutorial
	view     *fightView
	controls *controls
	clock    frameloop.Accumulator

	// What the card shows, and since when.
	goal   *tutorial.Goal
	met    bool
	since  float64
	praise int
	frame  uint32
}

func (a *App) chooseTutorial() {
	a.chooseFighter("Tutorial", func(fighter uint8) {
		course, err := tutorial.New(a.rules, fighter)
		if err != nil {
			a.complain("Cannot start", err)
			return
		}
		t := &tutorialScreen{app: a, course: course, view: a.newFightView(a.rules, course.State().Stage), controls: a.newControls(input.Alone)}
		t.view.frame.Names[training.You], t.view.frame.Names[training.Other] = "You", "Coach"
		course.OnStep = t.view.step
		t.notice()
		a.push(t)
	})
}

// chooseFighter has the player pick a fighter and nothing else.
func (a *App) chooseFighter(title string, then func(fighter uint8)) {
	s := a.newSelect(title, func(setup sim.Setup) {
		a.pop()
		then(setup.Players[0].Character)
	}, side{label: "You"})
	s.fixedStage = true
	a.push(s)
}

func (t *tutorialScreen) fightView() *fightView { return t.view }

func (t *tutorialScreen) close() { t.app.mixer.Hush() }

func (t *tutorialScreen) run() {
	a := t.app
	playing := a.top() == screen(t) && !a.loading
	if t.controls.listen(playing); !playing {
		return
	}
	for range t.clock.Advance(a.elapsed, t.course.Pace()) {
		t.course.Tick(t.controls.peek()[0])
		t.controls.consume()
		t.view.settle(t.course.State())
	}
	t.notice()
}

// notice marks a new goal, a goal met or a new scene.
func (t *tutorialScreen) notice() {
	a, state := t.app, t.course.State()
	goal, _ := t.course.Goal()
	if met := t.course.Praising(); goal != t.goal || met != t.met {
		if t.goal, t.met, t.since = goal, met, a.seconds; met {
			t.praise++
			a.mixer.Play(audio.Ready)
		}
	}
	if state.Frame < t.frame {
		a.shown = nil // wipe
		t.view.jump(state)
	}
	t.frame = state.Frame
}

func (t *tutorialScreen) update() {
	a := t.app
	switch {
	case t.course.Done():
		t.graduate()
	case a.said.Has(input.Pause) || t.controls.interrupted():
		moves := func() { a.openMoves(t.view.rules, int(t.course.State().Fighters[training.You].Character), t.controls) }
		a.pushPause("Paused", moves,
			menu.Item{Label: "Skip this lesson", Do: a.instead(t.skip)},
			menu.Item{Label: "Leave the tutorial", Do: func() { a.leave(t) }})
	case t.controls.pressed(skipKey):
		t.skip()
	}
}

func (t *tutorialScreen) skip() {
	t.course.Skip()
	t.notice()
}

func (t *tutorialScreen) graduate() {
	a, fighter := t.app, t.course.State().Fighters[training.You].Character
	a.noteProgress(func(p *settings.Progress) { p.TutorialDone = true })
	a.leave(t)
	a.celebrate(fighter, "You're ready", "That is the whole game. The rest is reading your opponent. Every move is in the pause menu's list.",
		menu.Item{Label: "Climb the arcade ladder", Do: a.instead(a.openArcade)},
		menu.Item{Label: "Training", Do: a.instead(a.chooseTraining)},
		menu.Item{Label: "Title screen", Do: a.toTitle})
}

func (t *tutorialScreen) draw(b *ui.Batch) {
	a, state, blend := t.app, t.course.State(), t.clock.Blend()
	if a.top() != screen(t) {
		blend = 1
	}
	t.view.draw(b, t.course.Previous(), state, blend)
	t.controls.drawOffers(b, ui.Height-14, offer{skipKey, "Skip lesson"}, offer{pauseKey, "Menu"})
	if len(t.goal.Presses) == 0 && (t.met || a.seconds > t.since+3) {
		t.controls.drawKeys(b) // the card makes way for the fight
		return
	}
	t.drawCard(b)
	if t.course.Now() {
		b.Text("Now!", ui.Width/2, 222, ui.Style{Face: ui.Display, Size: 54, Align: ui.Centre, Colour: paint.White, Lower: paint.Gold})
	}
}

func (t *tutorialScreen) drawCard(b *ui.Batch) {
	a, goal, accent := t.app, t.goal, paint.Gold
	card := ui.Rect{X: 170, Y: 102, W: 620, H: 80}
	in := a.ease(t.since, 0.25)
	if t.met {
		accent = paint.Lime
	} else {
		b.Opacity, card.Y = in, card.Y-14*(1-in)
	}
	lesson := t.course.Lesson()
	b.Panel(card, t.course.Lessons[lesson].Title, accent)
	for i := range t.course.Lessons {
		colour := paint.Dusk
		if i < lesson {
			colour = paint.Lime
		} else if i == lesson {
			colour = accent
		}
		b.Slab(ui.Rect{X: card.X + card.W - 14 - 15*float64(len(t.course.Lessons)-i), Y: card.Y + 7, W: 12, H: 5}, ui.Lean, colour)
	}

	left, right, y := card.X+20, card.X+card.W-20, card.Y+35
	keys := 150.0
	if t.met {
		b.Text(praises[t.praise%len(praises)], right, y, ui.Style{Face: ui.Display, Size: 34 + 14*(1-in), Align: ui.Right, Colour: paint.Lime})
	} else {
		keys = t.drawPresses(nil, 0, 0)
		t.drawPresses(b, right-keys, y)
	}
	b.Text(goal.Ask, left, y, ui.Style{Face: ui.Display, Size: 28, Fit: right - left - keys - 16})
	b.Text(goal.Why, left, card.Y+61, ui.Style{Size: 15, Colour: paint.Mist.Light(), Fit: right - left})
	_, count := t.course.Goal()
	b.Fill(ui.Rect{X: card.X, Y: card.Y + card.H - 5, W: card.W * float64(count) / float64(goal.Times), H: 5}, paint.Lime)
	b.Opacity = 1
}

// drawPresses shows the goal in the player's own keys, for the way that they
// face, lighting those that are down. With no batch it only measures.
func (t *tutorialScreen) drawPresses(b *ui.Batch, x, y float64) float64 {
	const height = 30
	me, at := &t.course.State().Fighters[training.You], x
	word := func(text string, colour paint.Colour) {
		style := ui.Style{Face: ui.Bold, Size: 16, Colour: colour}
		if b != nil {
			b.Text(text, at, y, style)
		}
		at += style.Width(text) + 7
	}
	if t.goal.Hold {
		word("hold", paint.Cream)
	}
	for i, press := range t.goal.Presses {
		if i > 0 {
			word("then", paint.Cream)
		}
		press = press.Facing(me.Side)
		for action := range input.ActionCount {
			if press&action.Input() == 0 {
				continue
			}
			label := t.controls.legendOf(0).caps[action]
			width := ui.KeyCapWidth(label, height)
			if b != nil {
				lift := 0.0
				if glow := (ui.Rect{X: at, Y: y - height/2, W: width, H: height}).Inset(-4); me.Control.Held&action.Input() != 0 {
					b.Fill(glow, paint.Lime)
				} else if t.course.Now() && i+1 == len(t.goal.Presses) {
					lift = 4 * math.Abs(math.Sin(t.app.seconds*10))
					b.Fill(glow.Move(0, -lift), paint.Gold)
				}
				b.KeyCap(label, at, y-lift, height)
			}
			if at += width + 7; action >= input.Light {
				word(action.String(), ui.ButtonColour(rune(buttonLetters[action-input.Light])).Mix(paint.Cream, 0.3))
			}
			if press &^= action.Input(); press != 0 {
				word("+", paint.Cream)
			}
		}
	}
	return at - x
}
