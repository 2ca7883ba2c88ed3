package matchfuzz

import (
	"math/bits"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// circumstances is a set of things that are so at once.
type circumstances uint16

const (
	lastRound circumstances = 1 << iota
	lastSeconds
	allNearlyOut
	allMetersFull
	fullPool
	crossfire // two or more have shots in the air
	cornered
	longCombo
	twoInTheAir
	superFlash
	rewinding
	throwing
	blocking
	knockedDown

	// The fleeting ones are the hardest to bring together.
	fleeting = crossfire | superFlash | rewinding | throwing | blocking
)

func circumstancesOf(rules *sim.Rules, s *sim.State) (now circumstances) {
	if s.Phase != sim.Fight {
		return 0
	}
	add := func(so bool, c circumstances) {
		if so {
			now |= c
		}
	}
	wall := rules.Wall(s.Stage)
	var nearlyOut, full, shooting, airborne uint8
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		nearlyOut += one(f.Health <= rules.Characters[f.Character].Health/8)
		full += one(f.Meter == sim.MaxMeter)
		shooting += one(s.Live[slot] > 0)
		airborne += one(f.Stance == sim.Airborne)
		add(f.Pos.X.Abs() == wall, cornered)
		add(f.Combo >= 5, longCombo)
		add(f.Action == sim.Rewind, rewinding)
		add(f.Action == sim.Thrown, throwing)
		add(f.Action == sim.Blockstun, blocking)
		add(f.Action == sim.Knockdown, knockedDown)
	}
	add(s.MatchPointForAll() && s.RoundsToWin > 1, lastRound)
	add(s.RoundFrames > 0 && s.Timer < 3*sim.FrameRate, lastSeconds)
	add(nearlyOut == s.Players, allNearlyOut)
	add(full == s.Players, allMetersFull)
	add(poolIsFull(s), fullPool)
	add(shooting > 1, crossfire)
	add(airborne > 1, twoInTheAir)
	add(s.Freeze > 0, superFlash)
	return now
}

func one(so bool) uint8 {
	if so {
		return 1
	}
	return 0
}

// novelty is what counts as new in this game: what the first two fighters are doing, long
// combos, a few shots at once, and above all many circumstances at once. Each mode counts apart.
func novelty(rules *sim.Rules, s *sim.State, reach func(name string, value int)) {
	a, b := &s.Fighters[0], &s.Fighters[1]
	inMode := func(value int) int { return value*int(sim.ModeCount) + int(s.Mode) }
	now, shots := circumstancesOf(rules, s), 0
	for _, live := range s.Live[:s.Players] {
		shots += int(live)
	}
	atOnce := func(c circumstances) int { return inMode(bits.OnesCount16(uint16(c))<<16 | int(c)) }
	reach("circumstances", atOnce(now))
	reach("fleeting", atOnce(now&fleeting)*sim.MaxPlayers+int(s.Players)-1)
	reach("actions", inMode(int(min(a.Action, b.Action))<<8|int(max(a.Action, b.Action))))
	reach("combo", inMode(int(max(a.Combo, b.Combo))))
	reach("shots", inMode(min(shots, 8)))
}
