package matchfuzz

import (
	"math/rand/v2"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Deal mostly makes short matches, many of which begin with meter to spend or
// little health: the rare rules are at the ends of rounds. One in eight is as a
// player would start it, and nearly one in three at the edges of the rules.
func (t *target) Deal(random *rand.Rand) Setup {
	if t.from != nil {
		return t.startInReplay(random)
	}
	mode := pick(random, t.modes...)
	setup := Setup{Plant: t.plant, Rules: t.brisk, Match: sim.Setup{
		Seed: random.Uint32(), Stage: pick(random, t.stock.StagesFor(mode)...),
		RoundsToWin: uint8(1 + random.IntN(3)), RoundSeconds: pick[uint16](random, 1, 3, 8, 15, 15, 30, 30, 60, 0),
	}}
	stage, players := &t.stock.Stages[setup.Match.Stage], 2
	if most := int(mode.Info().MaxPlayers); most > 2 {
		players += random.IntN(min(len(stage.Spawns), most) - 1)
	}
	if mode.Has(sim.Respawns) {
		setup.Match.RoundsToWin += uint8(random.IntN(3))
	}
	twins, teams := random.IntN(4) == 0, players > 2 && mode.Has(sim.Teams) && random.IntN(2) == 0
	for slot := range players {
		player := sim.Player{Character: uint8(random.IntN(len(t.stock.Characters)))}
		if twins && slot == 1 {
			player = setup.Match.Players[0]
		}
		if teams { // The first two are never on one side.
			player.Team = uint8(1 + slot)
			if slot > 1 {
				player.Team = uint8(random.IntN(3))
			}
		}
		setup.Match.Players = append(setup.Match.Players, player)
	}
	if random.IntN(8) == 0 {
		setup.Rules = t.stock
		return setup
	}

	for slot, player := range setup.Match.Players {
		opening := openingFor(random, mode, &t.stock.Characters[player.Character])
		if twins && slot == 1 {
			opening = setup.Openings[0]
		}
		setup.Openings = append(setup.Openings, opening)
	}
	if !mode.Has(sim.Platforming) { // At close range, and half the time in a corner.
		wall := int(t.stock.Wall(setup.Match.Stage).Int())
		reach := min(20+random.IntN(150), wall)
		centre := pick(random, 0, 0, wall-reach, reach-wall)
		setup.Openings[0].X, setup.Openings[1].X = int16(centre-reach), int16(centre+reach)
	}
	if random.IntN(3) == 0 {
		return t.atTheEdges(random, setup)
	}
	return setup
}

func openingFor(random *rand.Rand, mode sim.Mode, character *sim.Character) Opening {
	opening := Opening{
		Health: int16(pick(random, 0, 0, 1, 1+random.IntN(int(character.Health)))),
		Meter:  pick[int16](random, 0, sim.MeterBar, sim.MaxMeter),
	}
	if mode.Has(sim.Weapons) {
		opening.Weapon, opening.Shield = sim.Item(random.IntN(int(sim.Mines)+1)), random.IntN(4) == 0
	}
	return opening
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// source is a player's replay, for matches to start from.
type source struct {
	*replay.Replay
	cursor      *replay.Cursor
	first, last int // of the frames that they may
}

func (t *target) startInReplay(random *rand.Rand) Setup {
	t.from.cursor.Seek(t.from.first + random.IntN(t.from.last-t.from.first+1))
	setup, _ := t.StartFrom(Setup{Plant: t.plant, Rules: t.stock, Match: t.from.Setup}, &world{State: *t.from.cursor.State()})
	return setup
}
