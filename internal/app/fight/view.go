package fight

import (
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/render"
)

// View is the picture and the sound of a fight, with the player's settings
// applied, for any screen that steps one. Call Step after every step, Settle
// after a tick's steps, and Draw.
type View struct {
	*render.View
	shell *shell.Shell
	Rules *sim.Rules
	// Frame's Net may be set before Draw.
	Frame render.Frame
	// Ghosts, if set, is drawn as the Frame's.
	Ghosts                    *sim.State
	confirmed                 int // the last frame that no rollback can change
	current, previous, ghosts gameart.Snapshot

	scene  look.Scene // which chooses the music
	Silent bool

	spectacles []look.Spectacle // by character
	foresight  foresight
}

// NewView makes the view of a fight on a stage. Its Names has one for each slot.
func NewView(sh *shell.Shell, rules *sim.Rules, stage uint8) *View {
	v := &View{View: render.NewView(sh.Art.Public), shell: sh, Rules: rules, scene: look.DecodeStage(rules.Stages[stage].Look).Scene}
	v.Names = make([]string, sim.MaxPlayers)
	for i := range rules.Characters {
		v.spectacles = append(v.spectacles, look.DecodeFighter(rules.Characters[i].Look).Spectacle)
	}
	return v
}

// Follow makes the view of a match, and has the match tell it of each step.
func Follow(sh *shell.Shell, m *match.Match) *View {
	v := NewView(sh, m.Rules(), m.Setup().Stage)
	copy(v.Names, m.Names())
	v.Dress(m.Setup())
	m.OnStep = v.Step
	return v
}

// Dress gives the fighters the colours that were chosen for a match.
func (v *View) Dress(setup sim.Setup) { v.current.Setup = &setup }

// Palette returns those that a slot wears.
func (v *View) Palette(state *sim.State, slot int) int {
	return gameart.Palette(v.current.Setup, state, slot)
}

// Scene says which art and music the fight needs.
func (v *View) Scene() shell.Scene {
	return shell.Scene{Rules: v.Rules, Music: string(v.scene)}
}

// Step shows and sounds what happened in a step.
func (v *View) Step(state *sim.State, events []sim.Event) {
	v.View.Step(v.current.Of(v.Rules, state, events))
	if v.Silent {
		return
	}
	for slot := range state.Slots() {
		v.shell.Mixer.Cast(slot, v.spectacles[state.Fighters[slot].Character])
	}
	v.shell.Mixer.Step(state, events)
}

// Settle takes the newest state that no rollback can change.
func (v *View) Settle(confirmed *sim.State) {
	v.confirmed = int(confirmed.Frame)
	if !v.Silent {
		v.shell.Mixer.Follow(v.confirmed)
	}
}

// Jump is for a state that was not stepped to, as after a seek.
func (v *View) Jump(state *sim.State) {
	v.confirmed = int(state.Frame)
	v.shell.Mixer.Hush()
}

func (v *View) Draw(b *ui.Batch, previous, current *sim.State, blend float64) {
	s := v.shell.Settings
	v.ReduceShake, v.ReduceFlashing = s.ReduceShake, s.ReduceFlashing
	f := &v.Frame
	f.Previous, f.Current, f.Ghosts = v.previous.Of(v.Rules, previous, nil), v.current.Of(v.Rules, current, nil), v.ghosts.Of(v.Rules, v.Ghosts, nil)
	f.Fraction, f.Predicted = blend, int(current.Frame)-v.confirmed
	v.View.Draw(b.Target(), *f)
}
