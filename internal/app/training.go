package app

import (
	"context"
	"time"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/frameloop"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
)

var (
	resetKey   = shortcut{keyCap: "R", padCap: "Back", key: input.KeyR, pad: input.PadBack}
	saveKey    = shortcut{keyCap: "1", padCap: "LT", key: input.KeyDigit1, pad: input.PadLT}
	restoreKey = shortcut{keyCap: "2", padCap: "RT", key: input.KeyDigit2, pad: input.PadRT}
	// A pad has no button to spare for this, and records from the menu.
	recordKey = shortcut{keyCap: "3", key: input.KeyDigit3, pad: input.PadStart}
	freezeKey = shortcut{keyCap: "P", padCap: "L3", key: input.KeyP, pad: input.PadL3}
	stepKey   = shortcut{keyCap: "N", padCap: "R3", key: input.KeyN, pad: input.PadR3}
)

// trainingPrefs is how the player last left training, for the next visit.
type trainingPrefs struct {
	options                      training.Options
	boxes, inputs, meter, damage bool
	smoothing                    bool
	speed                        int // in trainingSpeeds
	page                         int // of the menu
}

var trainingSpeeds = [...]float64{1, 0.5, 0.25}

// trainingScreen is practice against a dummy. It asks nothing of the screens
// beneath it, so it can be pushed over any, and they go on running.
type trainingScreen struct {
	*trainingPrefs
	app      *App
	dojo     *training.Dojo
	view     *fightView
	controls *controls
	clock    frameloop.Accumulator
	frozen   bool

	edits        <-chan training.Edit // nil without a content folder
	stopWatching context.CancelFunc
	problem      string // with the folder
	text         []byte
}

func (a *App) chooseTraining() {
	a.push(a.newSelect("Training", func(setup sim.Setup) {
		a.pop()
		a.train(setup)
	}, side{label: "You"}, side{label: "Dummy"}))
}

// train pushes training for a duel's set-up.
func (a *App) train(setup sim.Setup) {
	if a.training == nil {
		a.training = &trainingPrefs{options: training.DefaultOptions(), inputs: true, meter: true, damage: true, smoothing: true}
	}
	a.training.options.Dummy.Reversal = 0 // it was another fighter's
	dojo, err := training.New(a.rules, setup, a.training.options)
	if err != nil {
		a.complain("Cannot train", err)
		return
	}
	t := &trainingScreen{trainingPrefs: a.training, app: a, dojo: dojo, controls: a.newControls(input.Alone), stopWatching: func() {}}
	if dir := a.request.Content; dir != "" {
		var ctx context.Context
		ctx, t.stopWatching = context.WithCancel(a.ctx)
		t.edits = training.Watch(ctx, dir, a.rules)
	}
	t.recast()
	a.push(t)
}

// recast follows a change of rules, fighters or stage.
func (t *trainingScreen) recast() {
	t.view = t.app.newFightView(t.dojo.Rules(), t.dojo.Setup().Stage)
	t.view.frame.Names[training.Other] = "Dummy"
	t.dojo.OnStep = t.view.step
	t.jumped()
}

// jumped follows a state that was not stepped to.
func (t *trainingScreen) jumped() {
	t.options = t.dojo.Options()
	t.view.jump(t.dojo.State())
}

func (t *trainingScreen) fightView() *fightView { return t.view }

func (t *trainingScreen) close() {
	t.stopWatching()
	t.app.mixer.Hush()
}

func (t *trainingScreen) run() {
	a := t.app
	playing := a.top() == screen(t) && !a.loading
	t.controls.listen(playing)
	if !playing {
		return
	}
	select {
	case edit := <-t.edits:
		t.reload(edit)
	default:
	}
	if !t.frozen {
		for range t.clock.Advance(a.elapsed, trainingSpeeds[t.speed]) {
			t.step()
		}
	}
	confirmed := t.dojo.Confirmed()
	a.debug.latest = debugReading{
		inMatch: true, rollback: t.dojo.Net().Depth, ping: 2 * t.options.Lag.Line().Latency,
		frame: confirmed.Frame, checksum: confirmed.Checksum(),
	}
}

func (t *trainingScreen) step() {
	if t.dojo.Tick(t.controls.peek()[0]) {
		t.controls.consume()
	}
	t.options = t.dojo.Options() // a full tape starts to play
	t.view.settle(t.dojo.Confirmed())
}

// reload takes up edited content, or keeps the rules that it has and says why.
func (t *trainingScreen) reload(edit training.Edit) {
	if edit.Err == nil {
		edit.Err = t.dojo.Reload(edit.Rules)
	}
	if edit.Err != nil {
		t.problem = report.Safe(edit.Err.Error())
		t.app.logf("%v", edit.Err)
		t.app.mixer.Play(audio.Refuse)
		return
	}
	t.problem = ""
	t.recast()
	t.app.mention("Content reloaded")
}

func (t *trainingScreen) update() {
	c := t.controls
	switch {
	case t.app.said.Has(input.Pause) || c.interrupted():
		t.stopRecording()
		t.openMenu()
	case t.dojo.Tapes.Recording() && (c.pressed(recordKey) || c.pressed(resetKey)):
		t.stopRecording()
	case c.pressed(recordKey):
		t.record()
	case c.pressed(resetKey):
		t.resetToward(c.peek()[0])
	case c.pressed(saveKey):
		t.save()
	case c.pressed(restoreKey):
		t.restore()
	case c.pressed(freezeKey):
		t.frozen = !t.frozen
	case c.pressed(stepKey):
		t.stepOnce()
	}
}

func (t *trainingScreen) stepOnce() {
	t.frozen = true
	t.step()
}

// resetToward resets the fighters. A held direction chooses a new place.
func (t *trainingScreen) resetToward(held sim.Input) {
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
	t.dojo.Apply(t.options)
	t.dojo.Reset()
	t.jumped()
}

func (t *trainingScreen) save() {
	t.dojo.Save()
	t.app.mention("Moment saved")
}

func (t *trainingScreen) restore() {
	if !t.dojo.HasSaved() {
		t.app.mention("Save a moment first")
		return
	}
	t.dojo.Restore()
	t.jumped()
}

func (t *trainingScreen) record() {
	t.frozen = false
	t.dojo.Record()
}

func (t *trainingScreen) stopRecording() {
	t.dojo.StopRecording()
	t.options = t.dojo.Options()
}

func milliseconds(d time.Duration) int { return int(d / time.Millisecond) }
