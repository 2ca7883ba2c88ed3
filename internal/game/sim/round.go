package sim

import "math"

// victoryPause is how long after the slow motion a round's winner starts to pose.
const victoryPause = 24

// Slowed reports whether the match is in the slow motion that follows a KO.
// Fighters then move a little on every step, but their Frame advances only when
// PhaseFrame is a multiple of SlowMotionRate.
func (s *State) Slowed(rules *Rules) bool {
	return s.Phase == Outro && (s.Ending == KO || s.Ending == DoubleKO) && s.PhaseFrame < rules.Tuning.SlowMotion
}

func (t *step) celebrates(slot int) bool {
	if t.Phase == Over {
		return t.Winners.Has(slot)
	}
	return t.Phase == Outro && t.Scorers.Has(slot) && t.oneSide(t.Scorers) && t.PhaseFrame >= t.tuning.SlowMotion+victoryPause
}

// score runs the clock, and ends rounds and the match.
func (t *step) score() {
	t.PhaseFrame = min(t.PhaseFrame, math.MaxUint16-1) + 1
	if t.Phase == Over || t.forfeit() {
		return
	}
	switch t.Phase {
	case Intro:
		if t.PhaseFrame >= t.tuning.Intro {
			t.Phase, t.PhaseFrame = Fight, 0
			t.emit(Event{Kind: EventFight, Instance: uint16(t.Round)})
		}
	case Fight:
		t.Timer = max(t.Timer, 1) - 1
		if t.has(Respawns) {
			t.judgeKOs()
		} else {
			t.judgeRound()
		}
	case Outro:
		if t.PhaseFrame < t.tuning.Outro {
			return
		}
		if champions := t.champions(); champions != 0 {
			t.endMatch(champions)
		} else {
			t.beginRound(t.rules)
		}
	}
}

// forfeit ends a match that is still open when fewer than two sides remain.
func (t *step) forfeit() bool {
	var present Slots
	for slot := range t.Slots() {
		if t.Fighters[slot].Control.Held&Gone == 0 {
			present |= 1 << slot
		}
	}
	if present != 0 && !t.oneSide(present) || t.champions() != 0 {
		return false
	}
	t.endRound(Forfeit, present)
	t.endMatch(present)
	return true
}

// judgeRound ends the round on a KO, even one on its last frame, or else when
// time is up. Both sides take a drawn round.
func (t *step) judgeRound() {
	var standing Slots
	for slot := range t.Slots() {
		if t.Fighters[slot].Health > 0 {
			standing |= 1 << slot
		}
	}
	switch {
	case standing == 0:
		t.endRound(DoubleKO, 1<<t.Players-1)
	case t.oneSide(standing):
		t.endRound(KO, t.withTeamMates(standing))
	case t.Timer == 0 && t.RoundFrames > 0:
		if leaders := t.withTeamMates(t.healthiest()); t.oneSide(leaders) {
			t.endRound(TimeOut, leaders)
		} else {
			t.endRound(TimeOutDraw, leaders)
		}
	}
}

// healthiest returns those with the largest share of their own health left.
func (t *step) healthiest() (leaders Slots) {
	health, full := int32(0), int32(1)
	for slot := range t.Slots() {
		own, ownFull := int32(t.Fighters[slot].Health), int32(t.characters[slot].Health)
		if own*full > health*ownFull {
			health, full, leaders = own, ownFull, 0
		}
		if own*full == health*ownFull {
			leaders |= 1 << slot
		}
	}
	return leaders
}

// endRound also clears the stage, so that no shot lands after the bell.
func (t *step) endRound(ending Ending, scorers Slots) {
	t.Phase, t.PhaseFrame, t.Ending, t.Scorers = Outro, 0, ending, scorers
	t.emit(Event{Kind: EventRoundEnd, Instance: uint16(t.Round)})
	for slot := range t.Slots() {
		if scorers.Has(slot) && !t.has(Respawns) {
			t.Fighters[slot].Marks++
		}
		for i := range t.Entities(slot) {
			t.fizzle(slot, &t.Pools[slot][i])
		}
		t.Live[slot] = 0
	}
}

// champions returns those who have taken enough rounds. With Respawns there is only one.
func (t *step) champions() (champions Slots) {
	if t.has(Respawns) {
		return t.Scorers
	}
	for slot := range t.Slots() {
		if t.Fighters[slot].Marks >= t.RoundsToWin {
			champions |= 1 << slot
		}
	}
	return champions
}

// endMatch names the winner. If there are two sides, the match is drawn.
func (t *step) endMatch(champions Slots) {
	t.Phase, t.PhaseFrame = Over, 0
	if t.oneSide(champions) {
		t.Winners = champions
	}
}

// MatchPointForAll reports whether whoever scores next takes the match.
func (s *State) MatchPointForAll() bool {
	for slot := range s.Slots() {
		if s.Fighters[slot].Marks+1 < s.RoundsToWin {
			return false
		}
	}
	return true
}
