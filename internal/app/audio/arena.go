package audio

import (
	"github.com/backstep-game/backstep/internal/app/audio/synth"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// spacing is the fewest frames between two playings of the effects that come in
// swarms. Closer than that they add loudness and say nothing more.
var spacing = [synth.EffectCount]int{synth.Graze: 4, synth.Ricochet: 7, synth.Reflect: 6, synth.Bounce: 4, synth.Blast: 3}

func arenaEffect(e *sim.Event) (effect synth.Effect, ok bool) {
	switch e.Kind {
	case sim.EventDrop:
		return synth.Drop, true
	case sim.EventPickup:
		switch e.Item {
		case sim.Shield:
			return synth.ShieldUp, true
		case sim.Medkit:
			return synth.Heal, true
		}
		return synth.Arm, true
	case sim.EventShoot:
		switch e.Item {
		case sim.Scatter:
			return synth.Scatter, true
		case sim.Missiles:
			return synth.Launch, true
		case sim.Grenades:
			return synth.Lob, true
		case sim.Mines:
			return synth.Plant, true
		}
		return synth.Trigger, true // the railgun's ray is an event of its own
	case sim.EventRail:
		return synth.Rail, true
	case sim.EventGraze:
		return synth.Graze, true
	case sim.EventRicochet:
		if e.Item == sim.Grenades || e.Item == sim.Mines {
			return synth.Bounce, true
		}
		return synth.Ricochet, true
	case sim.EventBlast:
		return synth.Blast, true
	case sim.EventReflect:
		return synth.Reflect, true
	case sim.EventRespawn:
		return synth.Respawn, true
	}
	return 0, false
}

// spaced plays an effect unless it has only just been played.
func (m *Mixer) spaced(e synth.Effect, c *cue.Cue) {
	last := &m.fight.played[e]
	if gap := c.Frame - *last; *last == 0 || max(gap, -gap) >= spacing[e] {
		*last = c.Frame
		m.onStage(e, c)
	}
}
