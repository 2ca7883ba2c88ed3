package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/learn"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/title"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/internal/play/tutorial"
	"github.com/backstep-game/backstep/internal/play/tutorial/pupil"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

func (p *player) goAlone(entry string) {
	p.Helper()
	p.pick("Learn and train", entry)
}

func (p *player) progress() settings.Progress {
	p.shell.AwaitDisk(time.Minute)
	store, err := settings.OpenProgress(p.home)
	if err != nil {
		p.Fatal(err)
	}
	return store.Value
}

func (p *player) allocatesNothing(what string) {
	p.Helper()
	play := func() {
		for frame := range 200 {
			p.holdKeys(sim.Right | sim.ButtonFor(rune("LHSTB--"[frame/9%7])))
			p.frame()
			p.shell.Paint(nil)
		}
	}
	// In a window, the graphics driver's goroutines allocate.
	if display == nil {
		if allocs := alloctest.Count(play); allocs != 0 {
			p.Errorf("%s made %v allocations in 200 frames", what, allocs)
		}
	}
	p.holdKeys(0)
}

// TestTourTutorial follows the prompts, with a key of the player's own and then with a pad.
func TestTourTutorial(t *testing.T) {
	p := sit(t, launch.Request{})
	p.shell.Settings.Bindings.BindKey(0, input.Light, input.KeyTab) // which would otherwise skip
	p.plugIn(0)
	p.goAlone("Tutorial")
	p.enter(1)
	screen, hold := at[*learn.Tutorial](p), p.holdKeys
	course, seen := screen.Course, map[string]bool{}
	var newcomer pupil.Pupil
	var praised int // frames
	var shown *tutorial.Goal
	for frames, since := 0, 0; p.shell.Top() == screen; frames, since = frames+1, since+1 {
		goal, _ := course.Goal()
		lesson := course.Lessons[course.Lesson()].Title
		if frames > 180*sim.FrameRate {
			t.Fatalf("stuck at %q", goal.Ask)
		}
		if goal != shown {
			shown, since = goal, 0
		}
		if praised++; !course.Praising() {
			praised = 0
		}
		name := ""
		switch {
		case course.Now() && lesson == "Throw":
			name = "tutorial-now"
		case course.Praising() && lesson == "Attack" && praised > 18:
			name = "tutorial-praise"
		case since == 160 && (goal.Ask == "Block low" || lesson == "Combo" || lesson == "The Backstep"):
			name = "tutorial-" + strings.ToLower(strings.TrimPrefix(lesson, "The "))
		}
		if name != "" && !seen[name] {
			seen[name] = true
			p.look(name)
		}
		if lesson == "Combo" {
			p.holdKeys(0)
			hold = p.holdPad
		}
		hold(newcomer.Input(course))
		p.frame()
	}
	hold(0)
	p.wait(60)
	p.look("tutorial-end")
	if course.Score() != len(course.Lessons) || !p.progress().TutorialDone || len(seen) != 5 {
		t.Errorf("%d lessons were passed, the progress is %+v, and %v were seen", course.Score(), p.progress(), seen)
	}
	p.pick("Title screen")
	at[*title.Screen](p)
}

func TestTourTrialsGoOnWhereTheyWereLeft(t *testing.T) {
	p := sit(t, launch.Request{})
	open := func() *tutorial.Tutorial {
		p.goAlone("Combo trials")
		p.enter(1)
		return at[*learn.Tutorial](p).Course
	}
	course := open()
	p.holdKeys(sim.Right)
	p.wait(90)
	for frame := 0; !course.Praising(); frame++ {
		if frame > 300 {
			t.Fatalf("the combo got as far as step %d", course.Reached())
		}
		p.holdKeys([]sim.Input{sim.Light, sim.Heavy, sim.Special}[course.Reached()] * sim.Input(frame%2))
		p.frame()
	}
	p.holdKeys(0)
	p.tap(input.KeyEscape)
	p.pick("Leave")
	if saved := p.progress().Trials["rook"]; !slices.Equal(saved, []string{"jab cross fireball"}) {
		t.Errorf("the trials passed are %q", saved)
	}
	if course = open(); course.Lesson() != 1 || !course.Passed(0) {
		t.Errorf("they go on at %d, with %d passed", course.Lesson(), course.Score())
	}
	p.wait(30)
	p.look("trials")
}

func TestTutorialIsSkippedByKeyPadOrMouse(t *testing.T) {
	p := sit(t, launch.Request{})
	p.goAlone("Tutorial")
	p.enter(1)
	course := at[*learn.Tutorial](p).Course
	p.tap(input.KeyTab)
	p.plugIn(0)
	p.push(input.PadBack)
	p.click("Skip lesson")
	if course.Lesson() != 3 {
		t.Errorf("three skips led to lesson %d", course.Lesson())
	}
	p.allocatesNothing("the tutorial")
}

func TestPromptsNameTheButtonsOfATouchScreenWhileItIsUsed(t *testing.T) {
	p := sit(t, versusCPU(0))
	p.tap(input.KeyEscape)
	p.pick("Move list")
	for _, touching := range []bool{false, true, false} {
		p.reading.Touch.InUse = touching
		p.frame()
		// The key L is Special, and the button L is Light.
		if p.shows("→ Move L Light") != touching || p.shows("D Move J Light") == touching {
			t.Errorf("with touching %v the screen says %q", touching, p.text())
		}
	}
}

func TestTourTraining(t *testing.T) {
	p := sit(t, launch.Request{})
	p.goAlone("Training")
	p.enter(3)
	screen := at[*learn.Training](p)
	d := screen.Practice
	p.holdKeys(sim.Right)
	p.wait(100)
	p.holdKeys(0)
	p.tap(input.KeyDigit1, input.KeyK)
	p.wait(10)
	p.tap(input.KeyL)
	p.wait(40)
	p.look("training")
	if d.Damage.Hits != 2 {
		t.Errorf("the combo was %+v", d.Damage)
	}
	p.tap(input.KeyP, input.KeyDigit2)
	frame := d.State().Frame
	p.tap(input.KeyJ, input.KeyN, input.KeyN, input.KeyN, input.KeyN)
	if you := d.State().Fighters[training.You]; d.State().Frame != frame+4 || you.Action != sim.Attack || you.Frame != 4 {
		t.Errorf("four steps from frame %d led to %d, with %v %d", frame, d.State().Frame, you.Action, you.Frame)
	}

	p.tap(input.KeyEscape)
	p.pick("Blocks")
	p.look("training-dummy")
	p.click("Show")
	p.click("Boxes")
	p.look("training-show")
	p.tap(input.KeyEscape)
	p.look("training-step")
	if d.Options().Dummy.Block != training.BlockAll || !screen.View.Boxes {
		t.Errorf("the options are %+v", d.Options())
	}
	p.tap(input.KeyP, input.KeyDigit3, input.KeyW)
	p.wait(80)
	p.look("training-record")
	p.tap(input.KeyDigit3)
	if p.wait(20); d.State().Fighters[training.Other].Action != sim.Jump {
		t.Errorf("the tape of a jump has the dummy in %v", d.State().Fighters[training.Other].Action)
	}

	p.plugIn(0)
	p.push(input.PadStart, input.PadRight)
	p.pick("Link")
	p.push(input.PadLeft, input.PadLeft, input.PadLeft)
	p.look("training-lag")
	p.push(input.PadB)
	p.wait(400)
	p.look("training-lagging")
	if d.Net().Rollbacks == 0 {
		t.Errorf("%+v gave %+v", d.Options().Lag, d.Net())
	}
	p.allocatesNothing("training")

	p.tap(input.KeyEscape, input.KeyPageDown)
	p.pick("Your fighter")
	if p.paint(); d.State().Fighters[training.You].Character != 1 {
		t.Error("the fighter did not change")
	}
	p.pick("Leave training")
	at[*title.Screen](p)

	p.goAlone("Training")
	p.enter(3)
	d = at[*learn.Training](p).Practice
	p.until("the tape's jump", func() bool { return d.State().Fighters[training.Other].Action == sim.Jump })
}

func TestLeavingAnArcadeFightIsALossAndStartingOverIsKept(t *testing.T) {
	p := sit(t, launch.Request{})
	p.goAlone("Arcade")
	p.enter(3)
	at[*fight.Screen](p)
	p.wait(30)
	p.shell.ToTitle()
	if saved := p.progress().Ladders["easy"]; saved.Continues != 1 {
		t.Errorf("after leaving a fight the progress is %+v", saved)
	}
	p.frame()
	p.goAlone("Arcade")
	p.enter(1)
	p.pick("Start over")
	p.tap(input.KeyArrowRight, input.KeyEnter)
	if saved := p.progress().Ladders["easy"]; saved.Continues != 0 || saved.Fighter != "vesper" {
		t.Errorf("after starting over the progress is %+v", saved)
	}
}

func TestTourTrainingWithABadFile(t *testing.T) {
	dir := t.TempDir()
	p := sit(t, launch.Request{Content: dir})
	p.goAlone("Training")
	p.enter(3)
	screen, path := at[*learn.Training](p), filepath.Join(dir, "mine.toml")
	await := func(what string, so func() bool) {
		p.until(what, func() bool { time.Sleep(5 * time.Millisecond); return so() })
	}
	if err := os.WriteFile(path, []byte("health = = 3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	await("the error", func() bool { return p.shows("Not reloaded") && p.shows("mine.toml:1") })
	if p.look("training-bad-file"); screen.Practice.Rules() != builtin {
		t.Error("the old rules did not stay")
	}
	if _, err := content.Export(dir); err != nil || os.Remove(path) != nil {
		t.Fatal("mending the folder:", err)
	}
	await("the reload", func() bool { return !p.shows("Not reloaded") && screen.Practice.Rules() != builtin })
}

// TestTourArcade loses once, climbs to the top, and takes over the last fight's replay.
func TestTourArcade(t *testing.T) {
	p := sit(t, launch.Request{})
	p.goAlone("Arcade")
	p.enter(3) // Easy, Rook, Fight
	reach[*fight.Results](p)
	if saved := p.progress().Ladders["easy"]; saved.Continues != 1 || saved.Rung != 0 {
		t.Fatalf("after standing still the progress is %+v", saved)
	}
	p.enter(1)
	var recording string
	for fights := 0; len(p.progress().Ladders["easy"].Cleared) == 0; fights++ {
		if fights > 20 {
			t.Fatalf("the climb is stuck at %+v", p.progress())
		}
		if p.shows("Start over") {
			if p.shows("Fight 3 of") {
				p.pick("Title screen")
				p.goAlone("Arcade")
				p.look("arcade")
				p.enter(1)
				p.wait(60)
				if p.look("ladder"); !p.shows("Fight 3 of") {
					t.Error("the climb did not go on where it was left")
				}
			}
			p.enter(1)
		}
		m := at[*fight.Screen](p).Match
		p.spar(m, 0, 1<<20, p.holdKeys)
		recording = m.Result().Recording
		p.enter(1)
	}
	p.wait(90)
	p.look("ending")
	p.pick("Title screen")

	replays.Watch(p.shell, recording)
	p.frame()
	w := at[*replays.Player](p)
	p.load()
	p.tap(input.KeyPageDown)
	p.look("takeover-replay")
	p.tap(input.KeyT, input.KeyArrowDown, input.KeyArrowRight, input.KeyArrowUp)
	p.look("takeover-offer")
	p.enter(1)
	take := at[*replays.Takeover](p)
	p.look("takeover")
	p.allocatesNothing("a takeover")
	p.holdKeys(sim.Down)
	if p.wait(60); take.State().Fighters[1].Control.Held != sim.Down {
		t.Errorf("the second player holds %v", take.State().Fighters[1].Control.Held)
	}
	p.holdKeys(0)
	if p.tap(input.KeyR); !take.State().Equal(w.Cursor.State()) || take.Tries() != 2 {
		t.Errorf("try %d is at frame %d, and the replay at %d", take.Tries(), take.State().Frame, w.Cursor.Frame())
	}
	p.tap(input.KeyEscape)
	p.pick("Back to the replay")
	at[*replays.Player](p)
}

func TestUnreadableProgressIsReportedAndKept(t *testing.T) {
	const broken = "tutorial_dun = true\n"
	p := sit(t, launch.Request{})
	path := filepath.Join(p.home, "progress.toml")
	if err := os.WriteFile(path, []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	p.goAlone("Arcade")
	p.enter(3)
	at[*fight.Screen](p)
	if kept, _ := os.ReadFile(path); string(kept) != broken || !p.shows("progress.toml:1") {
		t.Errorf("the file holds %q, and the game says %q", kept, p.text())
	}
}

func TestTrainingLeavesTheScreenBeneathAsItWas(t *testing.T) {
	p := sit(t, versusCPU(0))
	beneath := at[*fight.Screen](p)
	p.wait(20)
	checksum := beneath.Match.State().Checksum()
	p.game.online.Train()
	practice := at[*learn.Training](p).Practice
	p.allocatesNothing("training over a match")
	p.tap(input.KeyEscape)
	if beneath.Match.State().Checksum() != checksum || practice.State().Frame == 0 {
		t.Error("the wrong fight went on")
	}
	if p.pick("Leave training"); at[*fight.Screen](p) != beneath {
		t.Error("leaving did not return to it")
	}
}
