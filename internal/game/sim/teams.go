package sim

// Team returns the number that a slot shares with its team-mates, or 0 if it fights alone.
func (s *State) Team(slot int) uint8 {
	if !s.Mode.Has(Teams) {
		return 0
	}
	return s.Arena.Gear[slot].Team
}

// Foes returns the slots that a slot fights: all but itself and its team.
func (s *State) Foes(slot int) Slots {
	foes := s.others(slot)
	if team := s.Team(slot); team != 0 {
		for other := range s.Slots() {
			if s.Arena.Gear[other].Team == team {
				foes &^= 1 << other
			}
		}
	}
	return foes
}

func (s *State) others(slot int) Slots { return Slots(1<<s.Players-1) &^ (1 << slot) }

// Score returns the rounds that a slot has taken, or with Respawns the KOs of its team.
func (s *State) Score(slot int) (score int) {
	if !s.Mode.Has(Respawns) {
		return int(s.Fighters[slot].Marks)
	}
	foes := s.Foes(slot)
	for other := range s.Slots() {
		if !foes.Has(other) {
			score += int(s.Fighters[other].Marks)
		}
	}
	return max(score-int(s.Arena.Gear[slot].Shared), 0)
}

// oneSide reports whether the slots are someone, and none of them fight each other.
func (t *step) oneSide(slots Slots) bool { return slots != 0 && t.foes[slots.first()]&slots == 0 }

// withTeamMates returns the slots and everyone who is on a side with one of them.
func (t *step) withTeamMates(slots Slots) (sides Slots) {
	for slot := range t.Slots() {
		if slots&^t.foes[slot] != 0 {
			sides |= 1 << slot
		}
	}
	return sides
}
