package input

import (
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestTouchPlaysTheFirstPlayer(t *testing.T) {
	var devices Devices
	bindings, seats := DefaultBindings(), Shared()
	first, second := Controller{Seat: seats[0]}, Controller{Seat: seats[1]}
	for _, frame := range []struct {
		what  string
		touch TouchReading
		want  sim.Input
	}{
		{"a resting thumb", TouchReading{X: 0.2, Y: -0.3}, 0},
		{"down", TouchReading{X: 0.1, Y: 1}, sim.Stick(0, -sim.FullTilt)},
		{"down and right", TouchReading{X: 0.7, Y: 0.7}, sim.Stick(sim.FullTilt, -sim.FullTilt)},
		{"right, with a tap that is already over", TouchReading{X: 1, Struck: sim.Special}, sim.Stick(sim.FullTilt, 0) | sim.Special},
		{"two buttons", TouchReading{Held: sim.Light | sim.Heavy, Struck: sim.Light | sim.Heavy}, sim.Light | sim.Heavy},
		{"one of them kept", TouchReading{Held: sim.Heavy}, sim.Heavy},
		{"nothing", TouchReading{}, 0},
	} {
		devices.Update(&Reading{Touch: frame.touch}, &bindings, 0)
		first.Listen(&devices, &bindings)
		second.Listen(&devices, &bindings)
		if got, other := first.Take(), second.Take(); got != frame.want || other != 0 {
			t.Errorf("%s gave the players %v and %v, want %v and nothing", frame.what, got, other, frame.want)
		}
	}
}
