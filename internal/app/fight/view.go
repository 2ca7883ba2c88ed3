package fight

import (
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/render"
)

// View is the picture and the sound of a fight, with the player's settings
// applied, for any screen that steps one. Call Step after every step, Settle
// after a tick's steps, and Draw.
type View struct {
	*render.View
	shell *shell.Shell
	Rules *sim.Rules
	// Frame's Names and Net may be set before Draw.
	Frame  render.Frame
	scene  look.Scene // which chooses the music
	Silent bool
}

// NewView makes the view of a fight on a stage.
func NewView(sh *shell.Shell, rules *sim.Rules, stage uint8) *View {
	return &View{View: render.NewView(sh.Art, rules), shell: sh, Rules: rules, scene: look.DecodeStage(rules.Stages[stage].Look).Scene}
}

// Follow makes the view of a match, and has the match tell it of each step.
func Follow(sh *shell.Shell, m *match.Match) *View {
	v := NewView(sh, m.Rules(), m.Setup().Stage)
	copy(v.Frame.Names[:], m.Names())
	m.OnStep = v.Step
	return v
}

// Scene says which art and music the fight needs.
func (v *View) Scene() shell.Scene { return shell.Scene{Rules: v.Rules, Music: string(v.scene)} }

// Step shows and sounds what happened in a step.
func (v *View) Step(state *sim.State, events []sim.Event) {
	v.View.Step(state, events)
	if !v.Silent {
		v.shell.Mixer.Step(state, events)
	}
}

// Settle takes the newest state that no rollback can change.
func (v *View) Settle(confirmed *sim.State) {
	v.Frame.Confirmed = int(confirmed.Frame)
	if !v.Silent {
		v.shell.Mixer.Follow(v.Frame.Confirmed)
	}
}

// Jump is for a state that was not stepped to, as after a seek.
func (v *View) Jump(state *sim.State) {
	v.Frame.Confirmed = int(state.Frame)
	v.shell.Mixer.Hush()
}

func (v *View) Draw(b *ui.Batch, previous, current *sim.State, blend float64) {
	s := v.shell.Settings
	v.ReduceShake, v.ReduceFlashing = s.ReduceShake, s.ReduceFlashing
	v.Frame.Previous, v.Frame.Current, v.Frame.Fraction = previous, current, blend
	v.View.Draw(b, &v.Frame)
}
