package sim

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
)

// The scoring of a mode that has Respawns.

// inflict returns the damage that a blow does to its target, and notes whose work it was.
func (t *step) inflict(attacker, target int, damage int32) int32 {
	if !t.has(Respawns) || t.Version < 2 {
		return damage
	}
	if percent := t.characters[attacker].ArenaDamage; percent != 0 {
		damage = max(damage*int32(percent)/100, min(damage, 1))
	}
	taken := &t.Arena.Gear[target].Taken[attacker]
	*taken = uint16(min(int32(*taken)+min(damage, int32(t.Fighters[target].Health)), math.MaxUint16))
	return damage
}

// hardestWorkers returns those still in the match who have done a fighter the most damage.
func (t *step) hardestWorkers(slot int) (by Slots) {
	most := uint16(1)
	for other := range t.Slots() {
		taken := t.Arena.Gear[slot].Taken[other]
		if taken < most || t.Fighters[other].Control.Held&Gone != 0 {
			continue
		}
		if taken > most {
			most, by = taken, 0
		}
		by |= 1 << other
	}
	return by
}

// knockOut gives a mark to each of some fighters, and one KO to each of their teams.
// In version 1 they had a hand in the last blow. Later, they did the most damage.
func (t *step) knockOut(slot int, by Slots) {
	gear := &t.Arena.Gear[slot]
	if t.Version >= 2 && by != 0 {
		by = t.hardestWorkers(slot)
	}
	gear.Taken = [MaxPlayers]uint16{}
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
			t.Arena.Gear[slot].Taken = [MaxPlayers]uint16{}
		}
		t.emit(Event{Kind: EventSuddenDeath})
	}
}
