package matchfuzz

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// This file is the edges of the rules, which a short match would never come to by itself.

// atTheEdges moves a set-up's first state close to some of them.
func (t *target) atTheEdges(random *rand.Rand, setup Setup) Setup {
	if random.IntN(3) == 0 {
		setup.Match.RoundsToWin, setup.Match.RoundSeconds = sim.MaxRoundsToWin, pick[uint16](random, sim.MaxRoundSeconds, 0)
	}
	s, err := setup.start()
	if err != nil {
		return setup // Open will say why.
	}
	s.Phase = sim.Fight
	if random.IntN(2) == 0 {
		windCounters(random, s)
	}
	if random.IntN(2) == 0 || s.RoundsToWin == sim.MaxRoundsToWin {
		skipToLastRound(random, s)
	}
	if random.IntN(3) == 0 && (s.Mode.Has(sim.Weapons) || random.IntN(2) == 0) { // Without weapons it takes odd fighters.
		fillPools(random, setup.Rules, s)
	}
	setup, _ = t.StartFrom(setup, &world{State: *s})
	return setup
}

func windCounters(random *rand.Rand, s *sim.State) {
	nearTop := func(within int) uint16 { return uint16(math.MaxUint16 - random.IntN(within)) }
	s.PhaseFrame, s.Random = nearTop(200), math.MaxUint32
	if s.Mode.Has(sim.Weapons) {
		s.Arena.Dropped = nearTop(3)
	}
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		f.Instance, f.Fired, f.Frame = nearTop(4), nearTop(2), nearTop(10)
		if s.Mode.Has(sim.Respawns) {
			s.Arena.Gear[slot].Falls = math.MaxUint8
		}
	}
}

func skipToLastRound(random *rand.Rand, s *sim.State) {
	s.Timer = min(s.Timer, uint16(1+random.IntN(20*sim.FrameRate)))
	if !s.Mode.Has(sim.Respawns) {
		s.Round = 2*s.RoundsToWin - 1
	}
	for slot := range s.Slots() {
		s.Fighters[slot].Marks = s.RoundsToWin - 1
	}
}

// fillPools hangs shots high in the air, where they last.
func fillPools(random *rand.Rand, rules *sim.Rules, s *sim.State) {
	stage := &rules.Stages[s.Stage]
	fill := func(pool int, made *uint16, e sim.Entity) {
		s.Live[pool] = sim.PoolSize
		for i := range s.Entities(pool) {
			*made++
			e.Serial, e.Pos = *made, fixed.Vec{X: stage.HalfWidth / 100 * fixed.Num(random.IntN(161)-80), Y: fixed.Int(int32(700 + random.IntN(60)))}
			s.Pools[pool][i] = e
		}
	}
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		if slot > 0 && random.IntN(4) > 0 { // Shots that can clash are slow to play.
			continue
		}
		if shots := rules.Characters[f.Character].Shots; s.Mode.Has(sim.Weapons) {
			fill(slot, &f.Fired, sim.Entity{Item: pick(random, sim.Mines, sim.Grenades, sim.Missiles), Hits: 1, Facing: f.Facing})
			gear := &s.Arena.Gear[slot]
			gear.Weapon, gear.WeaponState, gear.Ammo = sim.Scatter, sim.Ready, rules.Arena.Weapon(sim.Scatter).Ammo
		} else if len(shots) > 0 {
			fill(slot, &f.Fired, sim.Entity{Maker: f.Character, Shot: uint8(random.IntN(len(shots))), Hits: 1, Facing: f.Facing})
		}
	}
	if s.Mode.Has(sim.Weapons) {
		fill(sim.World, &s.Arena.Dropped, sim.Entity{Item: sim.Scatter, Hits: 1})
	}
}

// edges says how to tell that a state is at each, and what a mode needs to have it.
var edges = [...]struct {
	name  string
	needs sim.Feature
	at    func(s *sim.State) bool
}{
	{"move-count-wraps", 0, moveCountWraps},
	{"shot-count-wraps", 0, func(s *sim.State) bool {
		return anyFighter(s, func(slot int, _ *sim.Fighter) bool { return slices.ContainsFunc(s.Entities(slot), firstAfterWrap) })
	}},
	{"pickup-count-wraps", sim.Weapons, func(s *sim.State) bool { return slices.ContainsFunc(s.Entities(sim.World), firstAfterWrap) }},
	{"longest-phase", 0, func(s *sim.State) bool { return s.PhaseFrame == math.MaxUint16 }},
	{"longest-action", 0, func(s *sim.State) bool {
		return anyFighter(s, func(_ int, f *sim.Fighter) bool { return f.Frame == math.MaxUint16 })
	}},
	{"full-pool", 0, poolIsFull},
	{"full-of-pickups", sim.Weapons, func(s *sim.State) bool { return s.Live[sim.World] == sim.PoolSize }},
	{"last-round", 0, func(s *sim.State) bool { return s.RoundsToWin > 1 && s.MatchPointForAll() }},
	{"most-rounds", 0, func(s *sim.State) bool { return s.RoundsToWin == sim.MaxRoundsToWin && s.Phase >= sim.Outro }},
	{"longest-round", 0, func(s *sim.State) bool { return s.RoundFrames == sim.MaxRoundSeconds*sim.FrameRate }},
}

func firstAfterWrap(e sim.Entity) bool { return e.Serial == 0 }
func poolIsFull(s *sim.State) bool     { return slices.Contains(s.Live[:s.Players], sim.PoolSize) }

func moveCountWraps(s *sim.State) bool {
	return anyFighter(s, func(_ int, f *sim.Fighter) bool { return f.Instance == 0 && f.Action == sim.Attack })
}

func anyFighter(s *sim.State, is func(slot int, f *sim.Fighter) bool) bool {
	for slot := range s.Slots() {
		if is(slot, &s.Fighters[slot]) {
			return true
		}
	}
	return false
}
