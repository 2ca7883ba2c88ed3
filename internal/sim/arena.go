package sim

import (
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/fixed"
)

// Foes returns the slots that a slot fights: all but itself and its team.
func (s *State) Foes(slot int) Slots {
	foes := Slots(1<<s.Players-1) &^ (1 << slot)
	if s.Mode == ModeArena && s.Arena.Gear[slot].Team != 0 {
		for other := range s.Slots() {
			if s.Arena.Gear[other].Team == s.Arena.Gear[slot].Team {
				foes &^= 1 << other
			}
		}
	}
	return foes
}

// Score returns the marks of a slot and its team: rounds in a duel, KOs in the arena.
func (s *State) Score(slot int) (score int) {
	foes := s.Foes(slot)
	for other := range s.Slots() {
		if !foes.Has(other) {
			score += int(s.Fighters[other].Marks)
		}
	}
	return score
}

// oneSide reports whether the slots are someone, and none of them fight each other.
func (t *step) oneSide(slots Slots) bool { return slots != 0 && t.foes[slots.first()]&slots == 0 }

// knockOut gives a KO to everyone who had a hand in the last blow.
func (t *step) knockOut(slot int, by Slots) {
	gear := &t.Arena.Gear[slot]
	gear.disarm()
	gear.Shield, gear.Falls = 0, min(gear.Falls, math.MaxUint8-1)+1
	for other := range t.Slots() {
		if f := &t.Fighters[other]; by.Has(other) {
			f.Marks = min(f.Marks, math.MaxUint8-1) + 1
		}
	}
}

// runArena is the end of an arena's frame.
func (t *step) runArena() {
	t.removeLeavers()
	if t.Phase != Fight {
		return
	}
	for slot := range t.Slots() {
		gear := &t.Arena.Gear[slot]
		gear.Shield, gear.Guard = max(gear.Shield, 1)-1, max(gear.Guard, 1)-1
	}
	t.runPickups()
	t.respawnFighters()
}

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

func (t *step) respawnFighters() {
	var due Slots
	var homes [MaxPlayers]fixed.Vec
	for slot := range t.Slots() {
		if f := &t.Fighters[slot]; f.Action == KnockedOut && f.Frame >= t.rules.Arena.Respawn && f.Control.Held&Gone == 0 {
			due |= 1 << slot
			homes[slot] = t.safestSpawn(slot)
		}
	}
	for slot := 0; due != 0 && slot < int(t.Players); slot++ {
		if f := &t.Fighters[slot]; due.Has(slot) {
			f.revive(t.characters[slot], homes[slot])
			f.Instance++
			t.Arena.Gear[slot].Guard = t.rules.Arena.SpawnGuard
			if t.Arena.SuddenDeath != 0 {
				f.Health = 1
			}
			t.emit(t.eventOf(EventRespawn, slot))
		}
	}
}

// safestSpawn returns the spawn that is farthest from any living opponent. Ties
// go by where the fighter fell and which way they face, never by the stage's list.
func (t *step) safestSpawn(slot int) (safest fixed.Vec) {
	f := &t.Fighters[slot]
	best := [4]int64{-1}
	for _, spawn := range t.stage.Spawns {
		rank := [4]int64{math.MaxInt64, -spawn.Sub(f.Pos).LenSq(), int64(spawn.Facing(f.Facing).X), int64(spawn.Y)}
		for other := range t.Slots() {
			if foe := &t.Fighters[other]; t.foes[slot].Has(other) && foe.Health > 0 {
				rank[0] = min(rank[0], foe.Pos.Sub(spawn).LenSq())
			}
		}
		if slices.Compare(rank[:], best[:]) > 0 {
			best, safest = rank, spawn
		}
	}
	return safest
}

// judgeArena ends the match when one side has the KOs, or leads when time is up.
// If sides are level then, it is sudden death: everyone is on their last point
// of health, and the first side to lead wins.
func (t *step) judgeArena() {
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
