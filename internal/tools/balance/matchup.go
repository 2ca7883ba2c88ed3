// Package balance measures whether a ruleset is fair and its CPU sound: who beats whom
// when bots play, what the worst combos are, and how far a cheap strategy gets. It
// changes no ruleset that it is given.
package balance

import (
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Player gives a slot's input for the frame after a state.
type Player func(*sim.State) sim.Input

// Side is a character and whoever plays it.
type Side struct {
	Character uint8
	Level     bot.Level
	// Policy, if set, is the bot's in place of the one that ships.
	Policy bot.Policy
	// Strategy, if set, plays in place of a bot.
	Strategy *Strategy
	// NoBackstep keeps their stocks empty.
	NoBackstep bool
}

// Player returns the side's player for one match.
func (side Side) Player(rules *sim.Rules, slot int, seed uint64) Player {
	if side.Strategy != nil {
		return side.Strategy.player(slot)
	}
	cpu := bot.New(rules, slot, seed*sim.MaxPlayers+uint64(slot), side.Level)
	if side.Policy != nil {
		cpu.Follow(side.Policy)
	}
	if !side.NoBackstep {
		return cpu.Input
	}
	return func(s *sim.State) sim.Input {
		s.Fighters[slot].Owed = sim.Stocks * rules.Tuning.Backstep.Refill
		return cpu.Input(s)
	}
}

// Each returns the results of some jobs, in order, having run them on every core.
func Each[T comparable](jobs int, do func(job int) T) []T {
	results := make([]T, jobs)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for job := range jobs {
		group.Go(func() error {
			results[job] = do(job)
			return nil
		})
	}
	_ = group.Wait() // No job fails.
	return results
}

// Share plays best-of-three matches between two sides, who take the first slot
// in turn, and returns the percentage that the first side won. A draw is half a win.
func Share(rules *sim.Rules, one, other Side, matches int) float64 {
	return percent(Each(matches, func(match int) float64 {
		slot, sides := match%2, [2]Side{other, other}
		sides[slot] = one
		return credit(Play(rules, sides, uint64(match), nil), slot)
	}))
}

func credit(end *sim.State, slot int) float64 {
	if end.Winners == 0 {
		return 0.5
	}
	return float64(end.Winners >> slot & 1)
}

func percent(credits []float64) (sum float64) {
	for _, c := range credits {
		sum += c
	}
	return 100 * sum / float64(len(credits))
}

// Play plays one duel to its end. If watch is not nil, it is shown each step.
func Play(rules *sim.Rules, sides [2]Side, seed uint64, watch func(*sim.State, []sim.Event)) *sim.State {
	players := []Player{sides[0].Player(rules, 0, seed), sides[1].Player(rules, 1, seed)}
	return Run(rules, sim.Duel(sides[0].Character, sides[1].Character), players, watch)
}

// Run is Play for any set-up, which must fit the rules.
func Run(rules *sim.Rules, setup sim.Setup, players []Player, watch func(*sim.State, []sim.Event)) *sim.State {
	s, err := sim.NewState(rules, setup)
	if err != nil {
		panic(err)
	}
	scratch, inputs := new(sim.Scratch), make([]sim.Input, len(players))
	for s.Phase != sim.Over {
		for slot, player := range players {
			inputs[slot] = player(s)
		}
		sim.Step(rules, s, inputs, scratch)
		if watch != nil {
			watch(s, scratch.Events())
		}
	}
	return s
}

// ArenaShares plays arenas of four different fighters, on every stage, and returns for
// each character the percentage of its matches that it won.
func ArenaShares(rules *sim.Rules, level bot.Level, matches int) []float64 {
	stages := rules.StagesFor(sim.ModeArena)
	ends := Each(matches, func(match int) *sim.State {
		var cast []sim.Player
		var players []Player
		for slot, character := range rand.New(rand.NewPCG(uint64(match), 0)).Perm(len(rules.Characters))[:sim.MaxPlayers] {
			cast = append(cast, sim.Player{Character: uint8(character)})
			players = append(players, Side{Level: level}.Player(rules, slot, uint64(match)))
		}
		setup := sim.ModeArena.Setup(stages[match%len(stages)], cast...)
		setup.Seed = uint32(match)
		return Run(rules, setup, players, nil)
	})
	credits := make([][]float64, len(rules.Characters))
	for _, end := range ends {
		for slot, f := range end.Slots() {
			credits[f.Character] = append(credits[f.Character], float64(end.Winners>>slot&1))
		}
	}
	shares := make([]float64, len(credits))
	for i := range credits {
		shares[i] = percent(credits[i])
	}
	return shares
}
