package sim

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
)

// The scoring of a mode that has Respawns.

// knockOut gives a mark to everyone who had a hand in the last blow, and one KO
// to each of their teams.
func (t *step) knockOut(slot int, by Slots) {
	gear := &t.Arena.Gear[slot]
	gear.disarm()
	gear.Shield = 0
	tally(&gear.Falls, 1)
	for other := range t.Slots() {
		if by.Has(other) {
			tally(&t.Fighters[other].Marks, 1)
		}
		tally(&t.Arena.Gear[other].Shared, max((by&^t.foes[other]).count()-1, 0))
	}
}

// tally adds to a count, which stops at its largest value.
func tally(count *uint8, more int) { *count = uint8(min(int(*count)+more, math.MaxUint8)) }

// removeLeavers knocks out, to nobody's credit, the fighters of players who left.
func (t *step) removeLeavers() {
	var leavers, released Slots
	for slot := range t.Slots() {
		if f := &t.Fighters[slot]; f.Control.Held&Gone != 0 && f.Health > 0 && t.Phase <= Fight {
			leavers |= 1 << slot
			if f.Partner != 0 {
				released |= 1<<slot | f.Partner
			}
		}
	}
	if leavers == 0 {
		return
	}
	t.shakeOff(released)
	for slot := range t.Slots() {
		if f := &t.Fighters[slot]; leavers.Has(slot) {
			t.knockOut(slot, 0)
			f.Health, f.Vel, f.Stance = 0, fixed.Vec{}, Airborne
			f.enter(Juggled, 0)
		}
	}
}

// judgeKOs ends the match when one side has the KOs, or leads when time is up.
// If sides are level then, it is sudden death: everyone is on their last point
// of health, and the first side to lead wins.
func (t *step) judgeKOs() {
	var leaders Slots
	top := 0
	for slot := range t.Slots() {
		if score := t.Score(slot); t.Fighters[slot].Control.Held&Gone == 0 {
			if score > top {
				top, leaders = score, 0
			}
			if score == top {
				leaders |= 1 << slot
			}
		}
	}
	sudden := t.Arena.SuddenDeath != 0
	reached, expired := top >= int(t.RoundsToWin), t.Timer == 0 && (t.RoundFrames > 0 || sudden)
	switch {
	case t.oneSide(leaders) && (reached || sudden):
		t.endRound(KO, leaders)
	case t.oneSide(leaders) && expired:
		t.endRound(TimeOut, leaders)
	case sudden && expired:
		t.endRound(TimeOutDraw, leaders)
	case !sudden && (reached || expired):
		t.Arena.SuddenDeath, t.Timer = 1, t.rules.Arena.SuddenDeath
		for slot := range t.Slots() {
			t.Fighters[slot].Health = min(t.Fighters[slot].Health, 1)
		}
		t.emit(Event{Kind: EventSuddenDeath})
	}
}
