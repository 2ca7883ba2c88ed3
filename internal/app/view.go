package app

import (
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/render"
)

// fightView is the picture and the sound of a fight, with the player's settings
// applied, for any screen that steps one. Call step after every step, settle
// after a tick's steps, and draw.
type fightView struct {
	*render.View
	app   *App
	rules *sim.Rules
	// frame's Names and Net may be set before draw.
	frame  render.Frame
	scene  look.Scene // which chooses the music
	silent bool
}

func (a *App) newFightView(rules *sim.Rules, stage uint8) *fightView {
	return &fightView{View: render.NewView(a.art, rules), app: a, rules: rules, scene: look.DecodeStage(rules.Stages[stage].Look).Scene}
}

// follow makes the view of a match, and has the match tell it of each step.
func (a *App) follow(m *match.Match) *fightView {
	v := a.newFightView(m.Rules(), m.Setup().Stage)
	copy(v.frame.Names[:], m.Names())
	m.OnStep = v.step
	return v
}

func (v *fightView) step(state *sim.State, events []sim.Event) {
	v.Step(state, events)
	if !v.silent {
		v.app.mixer.Step(state, events)
	}
}

// settle takes the newest state that no rollback can change.
func (v *fightView) settle(confirmed *sim.State) {
	v.frame.Confirmed = int(confirmed.Frame)
	if !v.silent {
		v.app.mixer.Follow(v.frame.Confirmed)
	}
}

// jump is for a state that was not stepped to, as after a seek.
func (v *fightView) jump(state *sim.State) {
	v.frame.Confirmed = int(state.Frame)
	v.app.mixer.Hush()
}

func (v *fightView) draw(b *ui.Batch, previous, current *sim.State, blend float64) {
	s := &v.app.settings.Value
	v.ReduceShake, v.ReduceFlashing = s.ReduceShake, s.ReduceFlashing
	v.frame.Previous, v.frame.Current, v.frame.Fraction = previous, current, blend
	v.Draw(b, &v.frame)
}
