package learn

import (
	"fmt"
	"math"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/internal/play/tutorial"
)

var (
	skipKey = shell.NewShortcut(input.KeyTab, input.PadBack)
	praises = [...]string{"Nice!", "Good!", "That's it!", "Sharp!", "Great!"}
)

// curriculum is what the tutorial and the trials do differently.
type curriculum struct {
	title  string
	start  func(rules *sim.Rules, fighter uint8) (*tutorial.Tutorial, error)
	onGoal func(*tutorial.Tutorial) // when one is met; may be nil
	finish func(*tutorial.Tutorial)
}

// Tutorial shows the lessons over their fight.
type Tutorial struct {
	curriculum
	shell    *shell.Shell
	Course   *tutorial.Tutorial
	view     *fight.View
	controls *fight.Controls
	clock    frameloop.Accumulator

	// What the card shows, and since when.
	goal   *tutorial.Goal
	met    bool
	since  float64
	praise int
	frame  uint32
}

func (g *Screens) chooseTutorial() {
	g.chooseCourse(curriculum{title: "Tutorial", start: tutorial.New, finish: g.graduate})
}

func (g *Screens) chooseTrials() {
	g.withProgress(func(progress *settings.Progress) {
		start := func(rules *sim.Rules, fighter uint8) (*tutorial.Tutorial, error) {
			return tutorial.NewTrials(rules, fighter, progress.Trials[rules.Characters[fighter].ID])
		}
		g.chooseCourse(curriculum{title: "Combo trials", start: start, onGoal: g.noteTrial, finish: g.finishTrials})
	})
}

func (g *Screens) chooseCourse(c curriculum) {
	g.chooseFighter(c.title, func(fighter uint8) {
		course, err := c.start(g.Rules, fighter)
		if err != nil {
			g.Shell.Complain("Cannot start", err)
			return
		}
		t := &Tutorial{curriculum: c, shell: g.Shell, Course: course, view: fight.NewView(g.Shell, g.Rules, course.State().Stage), controls: fight.NewControls(g.Shell, input.Alone)}
		t.view.Names[training.You], t.view.Names[training.Other] = "You", "Coach"
		course.OnStep = t.view.Step
		t.notice()
		g.Shell.Push(t)
	})
}

// chooseFighter has the player pick a fighter and nothing else.
func (g *Screens) chooseFighter(title string, then func(fighter uint8)) {
	s := g.Select.Duel(title, func(setup sim.Setup) {
		g.Shell.Pop()
		then(setup.Players[0].Character)
	}, selection.Side{Label: "You"})
	s.FixedStage = true
	g.Shell.Push(s)
}

func (t *Tutorial) Scene() shell.Scene { return t.view.Scene() }

func (t *Tutorial) Narrate() string { return t.goal.Ask + " " + t.goal.Why }

func (t *Tutorial) Close() { t.shell.Mixer.Hush() }

func (t *Tutorial) Run() {
	sh := t.shell
	playing := sh.Active(t)
	t.controls.Listen(playing)
	if !playing {
		return
	}
	for range t.clock.Advance(sh.Elapsed, t.Course.Pace()) {
		t.Course.Tick(t.controls.Peek()[0])
		t.controls.Consume()
		t.view.Settle(t.Course.State())
	}
	t.notice()
}

// notice marks a new goal, a goal met or a new scene.
func (t *Tutorial) notice() {
	sh, state := t.shell, t.Course.State()
	goal, _ := t.Course.Goal()
	if met := t.Course.Praising(); goal != t.goal || met != t.met {
		if t.goal, t.met, t.since = goal, met, sh.Seconds; met {
			t.praise++
			sh.Mixer.Play(audio.Ready)
			if t.onGoal != nil {
				t.onGoal(t.Course)
			}
		}
	}
	if state.Frame < t.frame {
		sh.Wipe()
		t.view.Jump(state)
	}
	t.frame = state.Frame
}

func (t *Tutorial) Update() {
	sh := t.shell
	switch {
	case t.Course.Done():
		sh.Leave(t)
		t.finish(t.Course)
	case sh.Said.Has(input.Pause) || t.controls.Interrupted():
		moves := func() { t.controls.OpenMoves(t.view.Rules, int(t.Course.State().Fighters[training.You].Character)) }
		fight.Pause(sh, "Paused", moves,
			menu.Item{Label: "Skip this lesson", Do: sh.Instead(t.skip)},
			menu.Item{Label: "Leave", Do: func() { sh.Leave(t) }})
	case t.controls.Pressed(skipKey):
		t.skip()
	}
}

func (t *Tutorial) skip() {
	t.Course.Skip()
	t.notice()
}

func (g *Screens) noteTrial(course *tutorial.Tutorial) {
	fighter, trial := g.Rules.Characters[course.State().Fighters[training.You].Character].ID, course.Lessons[course.Lesson()].ID
	g.noteProgress(func(p *settings.Progress) { p.Pass(fighter, trial) })
}

func (g *Screens) finishTrials(course *tutorial.Tutorial) {
	g.celebrate(course.State().Fighters[training.You].Character, fmt.Sprintf("%d of %d", course.Score(), len(course.Lessons)),
		"Those are this fighter's combos. Landing one on someone who fights back is another matter.",
		menu.Item{Label: "More trials", Do: g.Shell.Instead(g.chooseTrials)},
		menu.Item{Label: "Title screen", Do: g.Shell.ToTitle})
}

func (g *Screens) graduate(course *tutorial.Tutorial) {
	fighter := course.State().Fighters[training.You].Character
	g.noteProgress(func(p *settings.Progress) { p.TutorialDone = true })
	g.celebrate(fighter, "You're ready", "That is the whole game. The rest is reading your opponent. Every move is in the pause menu's list.",
		menu.Item{Label: "Climb the arcade ladder", Do: g.Shell.Instead(g.openArcade)},
		menu.Item{Label: "Training", Do: g.Shell.Instead(g.chooseTraining)},
		menu.Item{Label: "Title screen", Do: g.Shell.ToTitle})
}

func (t *Tutorial) Draw(b *ui.Batch) {
	sh, state, blend := t.shell, t.Course.State(), t.clock.Blend()
	if sh.Top() != t {
		blend = 1
	}
	t.view.Draw(b, t.Course.Previous(), t.view.Foresee(state, t.controls, training.You), blend)
	t.controls.DrawOffers(b, ui.Height-14, skipKey.Does("Skip lesson"), shell.PauseKey.Does("Menu"))
	if len(t.goal.Presses)+len(t.goal.Route) == 0 && (t.met || sh.Seconds > t.since+3) {
		t.controls.DrawKeys(b) // the card makes way for the fight
		return
	}
	t.drawCard(b)
	t.drawRoute(b)
	if t.Course.Now() {
		b.Text("Now!", ui.Width/2, 222, ui.Style{Face: ui.Display, Size: 54, Align: ui.Centre, Colour: paint.White, Lower: paint.Gold})
	}
}

func (t *Tutorial) drawCard(b *ui.Batch) {
	sh, goal, accent := t.shell, t.goal, paint.Gold
	card := ui.Rect{X: 170, Y: 102, W: 620, H: 80}
	in := sh.Ease(t.since, 0.25)
	if t.met {
		accent = paint.Lime
	} else {
		b.Opacity, card.Y = in, card.Y-14*(1-in)
	}
	lesson := t.Course.Lesson()
	b.Panel(card, t.Course.Lessons[lesson].Title, accent)
	for i := range t.Course.Lessons {
		colour := paint.Dusk
		if i == lesson {
			colour = accent
		} else if t.Course.Passed(i) {
			colour = paint.Lime
		}
		b.Slab(ui.Rect{X: card.X + card.W - 14 - 15*float64(len(t.Course.Lessons)-i), Y: card.Y + 7, W: 12, H: 5}, ui.Lean, colour)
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
	_, count := t.Course.Goal()
	b.Fill(ui.Rect{X: card.X, Y: card.Y + card.H - 5, W: card.W * float64(count) / float64(goal.Times), H: 5}, paint.Lime)
	b.Opacity = 1
}

// drawRoute lists a trial's steps under the card, and lights those that are done.
func (t *Tutorial) drawRoute(b *ui.Batch) {
	const y, height, gap = 200, 20, 22
	x := float64(ui.Width+gap) / 2
	for _, step := range t.goal.Route {
		x -= (ui.CommandWidth(step, height) + gap) / 2
	}
	for i, step := range t.goal.Route {
		plate, edge := ui.Rect{X: x - 7, Y: y - 14, W: ui.CommandWidth(step, height) + 14, H: 28}, paint.Dusk
		if t.met || i < t.Course.Reached() {
			edge = paint.Lime
		}
		b.Slab(plate.Inset(-2), ui.Lean, edge)
		b.Slab(plate, ui.Lean, paint.Ink)
		x += b.Command(step, x, y, height) + gap
	}
	if len(t.goal.Route) > 0 {
		defer b.Pop(b.Push(ui.At(0, 358)))
		t.controls.DrawKeys(b)
	}
}

// drawPresses shows the goal in the player's own keys, for the way that they
// face, lighting those that are down. With no batch it only measures.
func (t *Tutorial) drawPresses(b *ui.Batch, x, y float64) float64 {
	const height = 30
	me, at := &t.Course.State().Fighters[training.You], x
	word := func(text string, colour paint.Colour) {
		style := ui.Style{Face: ui.Bold, Size: 16, Colour: colour}
		if b != nil {
			b.Text(text, at, y, style)
		}
		at += style.Width(text) + 7
	}
	if t.goal.Hold || t.goal.Charge {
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
			label := t.controls.LegendOf(0).Caps[action]
			width := ui.KeyCapWidth(label, height)
			if b != nil {
				lift := 0.0
				if glow := (ui.Rect{X: at, Y: y - height/2, W: width, H: height}).Inset(-4); me.Control.Held&action.Input() != 0 {
					b.Fill(glow, paint.Lime)
				} else if t.Course.Now() && i+1 == len(t.goal.Presses) {
					lift = 4 * math.Abs(math.Sin(t.shell.Seconds*10))
					b.Fill(glow.Move(0, -lift), paint.Gold)
				}
				b.KeyCap(label, at, y-lift, height)
			}
			if at += width + 7; action >= input.Light {
				word(action.String(), ui.ButtonColour(action.Letter()).Mix(paint.Cream, 0.3))
			}
			if press &^= action.Input(); press != 0 {
				word("+", paint.Cream)
			}
		}
	}
	return at - x
}
