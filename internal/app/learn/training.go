package learn

import (
	"context"
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/internal/text/report"
)

var (
	saveKey    = shell.Shortcut{KeyCap: "1", PadCap: "LT", Key: input.KeyDigit1, Pad: input.PadLT}
	restoreKey = shell.Shortcut{KeyCap: "2", PadCap: "RT", Key: input.KeyDigit2, Pad: input.PadRT}
	// A pad has no button to spare for this, and records from the menu.
	recordKey = shell.Shortcut{KeyCap: "3", Key: input.KeyDigit3, Pad: input.PadStart}
	freezeKey = shell.Shortcut{KeyCap: "P", PadCap: "L3", Key: input.KeyP, Pad: input.PadL3}
	stepKey   = shell.Shortcut{KeyCap: "N", PadCap: "R3", Key: input.KeyN, Pad: input.PadR3}
)

// trainingPrefs is how the player last left training, for the next visit.
type trainingPrefs struct {
	options                      training.Options
	tapes                        training.Tapes
	boxes, inputs, meter, damage bool
	smoothing                    bool
	speed                        int // in trainingSpeeds
	page                         int // of the menu
}

var trainingSpeeds = [...]float64{1, 0.5, 0.25}

// Training is practice against a dummy. It asks nothing of the screens
// beneath it, so it can be pushed over any, and they go on running.
type Training struct {
	*trainingPrefs
	shell    *shell.Shell
	Practice *training.Practice
	View     *fight.View
	controls *fight.Controls
	clock    frameloop.Accumulator
	frozen   bool

	edits        <-chan training.Edit // nil without a content folder
	stopWatching context.CancelFunc
	problem      string // with the folder
	text         []byte
}

func (g *Screens) chooseTraining() {
	g.Shell.Push(g.Select.Duel("Training", func(setup sim.Setup) {
		g.Shell.Pop()
		g.train(setup)
	}, selection.Side{Label: "You"}, selection.Side{Label: "Dummy"}))
}

// train pushes training for a duel's set-up.
func (g *Screens) train(setup sim.Setup) {
	sh := g.Shell
	if g.training == nil {
		g.training = &trainingPrefs{options: training.DefaultOptions(), inputs: true, meter: true, damage: true, smoothing: true}
	}
	g.training.options.Dummy.Reversal = 0 // it was another fighter's
	practice, err := training.New(g.Rules, setup, g.training.options)
	if err != nil {
		sh.Complain("Cannot train", err)
		return
	}
	practice.Tapes = g.training.tapes
	t := &Training{trainingPrefs: g.training, shell: sh, Practice: practice, controls: fight.NewControls(sh, input.Alone), stopWatching: func() {}}
	if dir := g.Content; dir != "" {
		var ctx context.Context
		ctx, t.stopWatching = context.WithCancel(sh.Context())
		t.edits = training.Watch(ctx, dir, g.Rules)
	}
	t.recast()
	sh.Push(t)
}

// recast follows a change of rules, fighters or stage.
func (t *Training) recast() {
	t.View = fight.NewView(t.shell, t.Practice.Rules(), t.Practice.Setup().Stage)
	t.View.Names[training.Other] = "Dummy"
	t.Practice.OnStep = t.View.Step
	t.jumped()
}

// jumped follows a state that was not stepped to.
func (t *Training) jumped() {
	t.options = t.Practice.Options()
	t.View.Jump(t.Practice.State())
}

func (t *Training) Scene() shell.Scene { return t.View.Scene() }

func (t *Training) Close() {
	t.stopWatching()
	t.Practice.StopRecording()
	t.options, t.tapes = t.Practice.Options(), t.Practice.Tapes
	t.shell.Mixer.Hush()
}

func (t *Training) Run() {
	sh := t.shell
	playing := sh.Active(t)
	t.controls.Listen(playing)
	if !playing {
		return
	}
	select {
	case edit := <-t.edits:
		t.reload(edit)
	default:
	}
	if !t.frozen {
		for range t.clock.Advance(sh.Elapsed, trainingSpeeds[t.speed]) {
			t.step()
		}
	}
	confirmed := t.Practice.Confirmed()
	sh.Debug.Latest = shell.DebugReading{
		InMatch: true, Rollback: t.Practice.Net().Depth, Ping: 2 * t.options.Lag.Line().Latency,
		Frame: confirmed.Frame, Checksum: confirmed.Checksum(),
	}
}

func (t *Training) step() {
	if t.Practice.Tick(t.controls.Peek()[0]) {
		t.controls.Consume()
	}
	t.options = t.Practice.Options() // a full tape starts to play
	t.View.Settle(t.Practice.Confirmed())
}

// reload takes up edited content, or keeps the rules that it has and says why.
func (t *Training) reload(edit training.Edit) {
	if edit.Err == nil {
		edit.Err = t.Practice.Reload(edit.Rules)
	}
	if edit.Err != nil {
		t.problem = report.Safe(edit.Err.Error())
		t.shell.Logf("%v", edit.Err)
		t.shell.Mixer.Play(audio.Refuse)
		return
	}
	t.problem = ""
	t.recast()
	t.shell.Mention("Content reloaded")
}

func (t *Training) Update() {
	c := t.controls
	switch {
	case t.shell.Said.Has(input.Pause) || c.Interrupted():
		t.stopRecording()
		t.openMenu()
	case t.Practice.Tapes.Recording() && (c.Pressed(recordKey) || c.Pressed(fight.ResetKey)):
		t.stopRecording()
	case c.Pressed(recordKey):
		t.record()
	case c.Pressed(fight.ResetKey):
		t.resetToward(c.Peek()[0])
	case c.Pressed(saveKey):
		t.save()
	case c.Pressed(restoreKey):
		t.restore()
	case c.Pressed(freezeKey):
		t.frozen = !t.frozen
	case c.Pressed(stepKey):
		t.stepOnce()
	}
}

func (t *Training) stepOnce() {
	t.frozen = true
	t.step()
}

// resetToward resets the fighters. A held direction chooses a new place.
func (t *Training) resetToward(held sim.Input) {
	switch {
	case held&sim.Left != 0:
		t.options.Place = training.DummyCorneredLeft
	case held&sim.Right != 0:
		t.options.Place = training.DummyCorneredRight
	case held&sim.Up != 0:
		t.options.Place = training.Swapped
	case held&sim.Down != 0:
		t.options.Place = training.Middle
	}
	t.Practice.Apply(t.options)
	t.Practice.Reset()
	t.jumped()
}

func (t *Training) save() {
	t.Practice.Save()
	t.shell.Mention("Moment saved")
}

func (t *Training) restore() {
	if !t.Practice.HasSaved() {
		t.shell.Mention("Save a moment first")
		return
	}
	t.Practice.Restore()
	t.jumped()
}

func (t *Training) record() {
	t.frozen = false
	t.Practice.Record()
}

func (t *Training) stopRecording() {
	t.Practice.StopRecording()
	t.options = t.Practice.Options()
}

// WarmUp opens training at once, with the last fighters chosen.
func (g *Screens) WarmUp() {
	setup := g.Select.Picks
	setup.Players = slices.Clone(setup.Players)
	if g.Rules.Stages[setup.Stage].Mode != training.Mode {
		setup.Stage = g.Rules.StagesFor(training.Mode)[0]
	}
	g.train(setup)
}
