package audio

import (
	"github.com/backstep-game/backstep/internal/app/audio/synth"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Calls are made from the state, and go through the tracker like any event so
// that a rollback across one does not repeat it.
const (
	eventRound = sim.EventKindCount + iota
	eventFinalRound
	eventWin
)

// fight follows one match. Only the game's goroutine touches it.
type fight struct {
	tracker cue.Tracker
	events  [64]sim.Event
	// centre is where the listener stands, and ending how the round went.
	centre   float32
	ending   sim.Ending
	respawns bool // so that a KO need not end the round
	// played is the frame on which each of the arena's effects last began.
	played [synth.EffectCount]int
	// Each pulse of a beam is an event on each of its frames, and one sound: this cue's.
	beams [sim.MaxPlayers]cue.Cue
	cast  [sim.MaxPlayers]look.Spectacle
}

// Step takes the state that a step made and the step's events. Call it after
// every step, resimulated ones too.
func (m *Mixer) Step(s *sim.State, events []sim.Event) {
	if m == nil {
		return
	}
	f := &m.fight
	if kind, ok := call(s); ok {
		n := copy(f.events[:len(f.events)-1], events)
		f.events[n] = sim.Event{Kind: kind, Instance: uint16(s.Round)}
		events = f.events[:n+1]
	}
	f.tracker.Step(int(s.Frame), events)
	f.centre, f.ending, f.respawns = 0, s.Ending, s.Mode.Has(sim.Respawns)
	for slot := range s.Slots() {
		f.centre += float32(s.Fighters[slot].Pos.X.Int()) / float32(s.Players)
	}
}

func call(s *sim.State) (kind sim.EventKind, ok bool) {
	if s.Phase == sim.Over {
		return eventWin, s.PhaseFrame == 0 && s.Winners != 0
	}
	if s.Phase != sim.Intro || s.PhaseFrame != 1 {
		return 0, false
	}
	if cue.FinalRound(s) {
		return eventFinalRound, true
	}
	return eventRound, true
}

// Follow starts the sounds of the steps since it was last called, and fades
// those that a rollback took back. Call it once a tick's steps are done, with the
// last frame that no rollback can change.
func (m *Mixer) Follow(confirmed int) {
	if m == nil {
		return
	}
	start, stop := m.fight.tracker.Poll(confirmed)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range stop {
		for i := range m.voices.playing() {
			if v := &m.voices.all[i]; v.cue == c.ID {
				v.fade()
			}
		}
		if c.Kind == sim.EventSuper {
			m.duck = 0
		}
		if beam := &m.fight.beams[c.Slot]; beam.ID == c.ID {
			*beam = cue.Cue{}
		}
	}
	for i := range start {
		m.sound(&start[i])
	}
}

// Hush fades the fight's sounds, for a seek or the end of a match.
// The winner's fanfare, which starts on a match's last frame, rings on.
func (m *Mixer) Hush() {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.voices.playing() {
		if v := &m.voices.all[i]; v.cue != 0 && !v.ringsOn {
			v.fade()
		}
	}
}

// plain has the events that are one effect, at a fighter's position.
var plain = map[sim.EventKind]synth.Effect{
	sim.EventArmour: synth.Armour, sim.EventTrade: synth.Trade, sim.EventGrab: synth.Grab, sim.EventSlam: synth.Slam,
	sim.EventBreak: synth.Break, sim.EventFire: synth.Fire, sim.EventClash: synth.Clash, sim.EventFizzle: synth.Fizzle,
	sim.EventJump: synth.Jump, sim.EventLand: synth.Land, sim.EventFall: synth.Fall, sim.EventDash: synth.Dash,
	sim.EventBackstep: synth.Backstep, sim.EventShock: synth.Shock,
}

var spectacles = map[look.Spectacle]synth.Effect{
	look.Traffic: synth.Horns, look.Tails: synth.Foxfire, look.Anchor: synth.Chains, look.Dawn: synth.Sunrise,
	look.Tide: synth.Flood, look.Stagelights: synth.Fanfare, look.Clockwork: synth.Chimes,
}

// Cast says what goes with the supers of whoever is in a slot.
func (m *Mixer) Cast(slot int, spectacle look.Spectacle) {
	if m != nil {
		m.fight.cast[slot] = spectacle
	}
}

func (m *Mixer) sound(c *cue.Cue) {
	weight := synth.Effect(min(c.Weight, sim.WeightHeavy))
	switch c.Kind {
	case sim.EventSwing:
		m.onStage(synth.WhiffLight+weight, c)
	case sim.EventBlock:
		m.onStage(synth.BlockLight+weight, c)
	case sim.EventHit:
		m.onStage(synth.HitLight+weight, c)
		if c.Shot {
			m.onStage(synth.ShotHit, c)
		}
		if c.Counter {
			m.onStage(synth.Counter, c)
		}
	case sim.EventBeam:
		// The frames tell the same move in another match, or after a seek, from this one.
		beam := &m.fight.beams[c.Slot]
		if beam.ID == 0 || beam.Instance != c.Instance || c.Part > beam.Part || c.Frame < beam.Frame || c.Frame > beam.Frame+sim.FrameRate {
			*beam = *c
			m.onStage(synth.Beam, c)
		}
	case sim.EventSuper:
		m.duck = 0.8
		m.announce(synth.Super, c)
		if e, ok := spectacles[m.fight.cast[c.Slot]]; ok {
			m.announce(e, c)
		}
	case sim.EventSuddenDeath:
		m.duck = 1
		m.announce(synth.SuddenDeath, c)
	case sim.EventKO:
		if m.fight.respawns {
			m.onStage(synth.Down, c)
			return
		}
		m.duck = 1
		m.announce(synth.KO, c)
	case sim.EventFight:
		m.announce(synth.Fight, c)
	case sim.EventRoundEnd:
		if m.fight.ending == sim.TimeOut || m.fight.ending == sim.TimeOutDraw {
			m.announce(synth.TimeUp, c)
		} else if m.fight.respawns && m.fight.ending == sim.KO {
			m.duck = 1
			m.announce(synth.KO, c)
		}
	case eventRound:
		m.announce(synth.Round, c)
	case eventFinalRound:
		m.announce(synth.FinalRound, c)
	case eventWin:
		m.duck = 1
		m.announce(synth.Win, c)
	default:
		if e, ok := plain[c.Kind]; ok {
			m.onStage(e, c)
		} else if e, ok := arenaEffect(&c.Event); ok {
			m.spaced(e, c)
		}
	}
}

// onStage plays an effect from where it happened, a little higher or lower each
// time so that a run of jabs does not sound like a machine.
func (m *Mixer) onStage(e synth.Effect, c *cue.Cue) {
	const halfScreen, widest = 480, 0.7
	pan := (float32(c.Pos.X.Int()) - m.fight.centre*0.75) / halfScreen
	v := m.cued(e, c, min(max(pan, -widest), widest))
	v.speed = 1 + 0.02*float64(int(c.ID*3%7)-3)
	m.voices.add(v)
}

func (m *Mixer) announce(e synth.Effect, c *cue.Cue) { m.voices.add(m.cued(e, c, 0)) }

func (m *Mixer) cued(e synth.Effect, c *cue.Cue, pan float32) voice {
	v := newVoice(m.effects[e].clip, 1, pan)
	v.cue, v.ringsOn = c.ID, e == synth.Win
	if c.Late > 0 {
		v.at = float64(min(c.Late*(synth.Rate/sim.FrameRate), m.effects[e].latest))
		v.level, v.slope = 0, 1.0/riseSamples
	}
	return v
}
