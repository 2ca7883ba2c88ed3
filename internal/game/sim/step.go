// Package sim holds Backstep's rules: a State, a ruleset, and Step, which takes
// one to the next frame.
//
// A step is a pure function of the rules, the state and the inputs. It uses no
// floats, maps, clocks, goroutines or package variables and allocates only as Scratch says,
// so it gives the same bits on every processor. Nothing depends on the order of
// the slots or on left and right: swapping the players or mirroring the stage
// gives the swapped or the mirrored match. The package knows nothing of
// drawing, sound, files or the network.
//
//determinism:check
package sim

import "github.com/backstep-game/backstep/fixed"

// Scratch is a step's working space. The zero value is ready, and what it holds
// beforehand never affects a step. The first step with Weapons makes its spatial
// index, which is the only time that a step allocates.
type Scratch struct {
	events     [maxEvents]Event
	eventCount int
	flights    [MaxPlayers][PoolSize]flight
	index      *index
}

// maxEvents bounds one step's events. Any more are dropped, which costs a spark.
const maxEvents = 96

// Events returns what happened in the last step. The next step overwrites it.
func (s *Scratch) Events() []Event { return s.events[:s.eventCount] }

// step is one call of Step.
type step struct {
	*State
	rules   *Rules
	tuning  *Tuning
	stage   *Stage
	scratch *Scratch

	features   Feature // the mode's
	characters [MaxPlayers]*Character
	from       [MaxPlayers]fixed.Vec // where each fighter was before moving
	stopped    Slots                 // fighters whose action did not advance
	throwing   bool                  // a throw held someone as the frame began
	foes       [MaxPlayers]Slots
	trigger    [MaxPlayers]Input // the inputs as the weapons see them
	firing     Slots             // whose weapons fire on this frame
}

// Step advances the state by one frame. It takes an input for each slot. The
// rules and the state must be valid, as NewState's are and Step's stay.
func Step(rules *Rules, s *State, inputs []Input, scratch *Scratch) {
	var t step // A literal would be built apart, and then copied.
	t.State, t.rules, t.tuning, t.stage, t.scratch = s, rules, &rules.Tuning, &rules.Stages[s.Stage], scratch
	t.features = s.Mode.Info().Has
	for slot := range s.Slots() {
		t.characters[slot], t.foes[slot] = &rules.Characters[s.Fighters[slot].Character], s.others(slot)
		if t.has(Teams) {
			t.foes[slot] = s.Foes(slot)
		}
	}
	if t.has(Weapons) && scratch.index == nil {
		scratch.index = newIndex()
	}
	scratch.eventCount = 0
	s.Frame++

	t.readInputs(inputs)
	if s.Freeze > 0 {
		s.Freeze--
		return
	}
	t.advanceFighters()
	if t.throwing {
		t.breakThrows()
	}
	if t.has(Weapons) {
		t.advanceWeapons()
	}
	t.moveFighters()
	if t.has(Weapons) {
		t.fireWeapons()
		t.steerMissiles()
	}
	t.moveShots()

	var found contacts
	t.gatherContacts(&found)
	t.resolveContacts(&found)

	if t.has(keepsGear) {
		t.runGear()
	}
	t.recordTrails()
	t.score()
}

// runGear is the end of a frame in a mode that has any feature.
func (t *step) runGear() {
	if t.has(Respawns) {
		t.removeLeavers()
	}
	if t.Phase != Fight {
		return
	}
	for slot := range t.Slots() {
		gear := &t.Arena.Gear[slot]
		gear.Shield, gear.Guard = max(gear.Shield, 1)-1, max(gear.Guard, 1)-1
	}
	if t.has(Weapons) {
		t.runPickups()
	}
	if t.has(Respawns) {
		t.respawnFighters()
	}
}

// has reports whether the match's mode has any of the features.
func (t *step) has(features Feature) bool { return t.features&features != 0 }

// move returns the move that a fighter in Attack or Throwing is making.
func (t *step) move(slot int) *Move { return &t.characters[slot].Moves[t.Fighters[slot].Move] }

func (t *step) emit(event Event) {
	if s := t.scratch; s.eventCount < maxEvents {
		s.events[s.eventCount] = event
		s.eventCount++
	}
}

// emitIfRoom is emit for what comes in swarms, and must not crowd out a KO.
func (t *step) emitIfRoom(event Event) {
	if t.scratch.eventCount < maxEvents/4 {
		t.emit(event)
	}
}

// eventOf returns an event for something that a fighter does where they stand.
func (t *step) eventOf(kind EventKind, slot int) Event {
	f := &t.Fighters[slot]
	return Event{
		Kind: kind, Slot: uint8(slot), Target: uint8(slot), Instance: f.Instance,
		Move: f.Move, Facing: f.Facing, Pos: f.Pos,
	}
}
