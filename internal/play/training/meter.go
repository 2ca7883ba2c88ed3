package training

import (
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Phase is what a fighter spent a frame on.
type Phase uint8

// The phases.
const (
	Free   Phase = iota
	Moving       // a jump, a dash or a Backstep
	Startup
	Active
	Recovery
	Blocking
	Stunned // hit, thrown or down
)

// Cell is one fighter's frame on the meter.
type Cell struct {
	Phase      Phase
	Invincible bool // to strikes
}

// Timing is a move's frames as they were played. As in a move list, the first
// active frame counts toward both Startup and Active.
type Timing struct{ Startup, Active, Recovery int }

const (
	// MeterFrames is how many frames the meter shows.
	MeterFrames = 64
	// restFrames of nothing happening end an exchange, and the next one starts afresh.
	restFrames = 16
	// outlookFrames bounds the wait for both fighters to recover.
	outlookFrames = 5 * sim.FrameRate
)

// Meter is the frame meter. It leaves out frames in which both fighters are
// frozen, as frame data does.
type Meter struct {
	// Timings has each fighter's latest move.
	Timings [2]Timing
	// Advantage is how many frames sooner than the dummy the player can act after
	// the last blow, if Touched. A fighter in the air has to land first.
	Advantage int
	Touched   bool

	cells       [MeterFrames][2]Cell
	runs        [MeterFrames][2]int
	count, rest int
	outlook     sim.State
	scratch     sim.Scratch
}

// Len returns the number of frames on the meter.
func (m *Meter) Len() int { return min(m.count, MeterFrames) }

// At returns a slot's cell, counted from the oldest.
func (m *Meter) At(slot, index int) Cell { return m.cells[(m.count-m.Len()+index)%MeterFrames][slot] }

// RunLength returns how many frames up to and including this one had its phase.
// It is right even if the run began before the oldest frame on the meter.
func (m *Meter) RunLength(slot, index int) int {
	return m.runs[(m.count-m.Len()+index)%MeterFrames][slot]
}

func (m *Meter) clear() {
	m.Timings, m.Advantage, m.Touched, m.count, m.rest = [2]Timing{}, 0, false, 0, 0
}

func (m *Meter) watch(rules *sim.Rules, before, s *sim.State, events []sim.Event) {
	if before.Freeze == 0 && (before.Fighters[You].Hitstop == 0 || before.Fighters[Other].Hitstop == 0) {
		m.record(rules, before, s)
	}
	if slices.ContainsFunc(events, isBlow) {
		m.Advantage, m.Touched = m.lookAhead(rules, s), s.Phase == sim.Fight
	}
}

func isBlow(e sim.Event) bool {
	return e.Kind == sim.EventHit || e.Kind == sim.EventBlock || e.Kind == sim.EventSlam || e.Kind == sim.EventBreak
}

func (m *Meter) record(rules *sim.Rules, before, s *sim.State) {
	var frame [2]Cell
	for slot := range frame {
		var last Phase
		if m.count > 0 && m.rest == 0 {
			last = m.At(slot, m.Len()-1).Phase
		}
		frame[slot] = cellOf(rules, &s.Fighters[slot], last)
	}
	if frame == [2]Cell{} {
		m.rest = min(m.rest+1, restFrames)
		return
	}
	if m.rest == restFrames || m.count == 0 {
		m.count, m.rest = 0, 0
	}
	for ; m.rest > 0; m.rest-- {
		m.add([2]Cell{})
	}
	m.add(frame)
	for slot, cell := range frame {
		f, was, t := &s.Fighters[slot], &before.Fighters[slot], &m.Timings[slot]
		if f.Action == sim.Attack && f.Instance != was.Instance {
			*t, m.Touched = Timing{}, m.Touched && (slot == Other || !was.Action.Free() || !before.Fighters[Other].Action.Free())
		}
		if was.Hitstop == 0 {
			t.count(cell.Phase)
		}
	}
}

func (m *Meter) add(frame [2]Cell) {
	at, last := m.count%MeterFrames, (m.count+MeterFrames-1)%MeterFrames
	for slot, cell := range frame {
		if m.runs[at][slot] = 1; m.count > 0 && m.cells[last][slot].Phase == cell.Phase {
			m.runs[at][slot] += m.runs[last][slot]
		}
	}
	m.cells[at] = frame
	m.count++
}

func (t *Timing) count(phase Phase) {
	switch phase {
	case Startup:
		t.Startup++
	case Active:
		if t.Active++; t.Active == 1 {
			t.Startup++
		}
	case Recovery:
		t.Recovery++
	}
}

func cellOf(rules *sim.Rules, f *sim.Fighter, last Phase) Cell {
	switch f.Action {
	case sim.Attack:
		move := &rules.Characters[f.Character].Moves[f.Move]
		cell, active := Cell{Phase: Recovery}, move.Active()
		if f.Frame < active.From {
			cell.Phase = Startup
		} else if active.Has(f.Frame) {
			cell.Phase = Active
		}
		cell.Invincible = slices.ContainsFunc(move.Immune, func(i sim.Immunity) bool { return i.Has(f.Frame) && i.Against&sim.Strikes != 0 })
		return cell
	case sim.Throwing:
		if f.Frame == 1 {
			return Cell{Phase: Active}
		}
		return Cell{Phase: Recovery}
	case sim.Land:
		if last == Startup || last == Active || last == Recovery {
			return Cell{Phase: Recovery}
		}
		return Cell{Phase: Moving}
	case sim.JumpSquat, sim.Jump, sim.DashForward, sim.DashBack, sim.Rewind:
		return Cell{Phase: Moving}
	case sim.Escape:
		return Cell{Phase: Moving, Invincible: true}
	case sim.Blockstun, sim.ThrowBroken:
		return Cell{Phase: Blocking}
	case sim.Hitstun, sim.Juggled, sim.Thrown, sim.KnockedOut:
		return Cell{Phase: Stunned}
	case sim.Knockdown, sim.Wakeup:
		return Cell{Phase: Stunned, Invincible: true}
	}
	return Cell{}
}

// lookAhead plays on with nobody pressing anything, so that the advantage is
// known at once, and still known if either fighter goes straight into a move.
func (m *Meter) lookAhead(rules *sim.Rules, s *sim.State) int {
	s.CopyTo(&m.outlook)
	var inputs [2]sim.Input
	for slot := range inputs {
		control := &m.outlook.Fighters[slot].Control
		inputs[slot] = control.Held & sim.Down
		*control = sim.Control{Held: inputs[slot]}
	}
	var busyUntil [2]int
	for frame := 1; frame <= outlookFrames && max(busyUntil[You], busyUntil[Other]) == frame-1; frame++ {
		Refill{Health: true}.Step(rules, &m.outlook, inputs[:], &m.scratch)
		for slot := range busyUntil {
			if f := &m.outlook.Fighters[slot]; !f.Action.Free() || f.Stance == sim.Airborne {
				busyUntil[slot] = frame
			}
		}
	}
	return busyUntil[Other] - busyUntil[You]
}

// Damage is what the player has dealt.
type Damage struct {
	Last        sim.Event // the latest blow that hit or was blocked
	Hits, Combo int       // of the latest combo
	Best        int       // combo
}

func (d *Damage) watch(s *sim.State, events []sim.Event) {
	for _, e := range events {
		if e.Target != Other || e.Slot != You || e.Kind == sim.EventBreak || !isBlow(e) {
			continue
		}
		d.Last = e
		if victim := &s.Fighters[Other]; e.Kind != sim.EventBlock {
			d.Hits, d.Combo = int(victim.Combo), int(victim.ComboDamage)
			d.Best = max(d.Best, d.Combo)
		}
	}
}
