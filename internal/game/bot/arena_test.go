package bot_test

import (
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func brawl(t *testing.T, rules *sim.Rules, stage uint8, characters ...uint8) *sim.State {
	t.Helper()
	setup := sim.ModeArena.Setup(stage)
	for _, character := range characters {
		setup.Players = append(setup.Players, sim.Player{Character: character})
	}
	s, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryFighterGetsFromEverySpawnToEveryPad(t *testing.T) {
	rules, scratch := content.Builtin(), new(sim.Scratch)
	for _, index := range rules.StagesFor(sim.ModeArena) {
		stage := &rules.Stages[index]
		for character := range rules.Characters {
			for _, spawn := range stage.Spawns {
				for _, pad := range stage.Pads {
					s := brawl(t, rules, index, uint8(character), 0)
					s.Phase, s.Arena.NextPickup = sim.Fight, 60000
					s.Pools[sim.World][0], s.Live[sim.World] = sim.Entity{Pos: pad, Item: sim.Railgun, Hits: 1, Age: 60}, 1
					s.Fighters[0].Place(spawn)
					// The opponent lies out of the way, and stays down.
					s.Fighters[1].Place(fixed.Vec{X: stage.Spawns[0].X})
					s.Fighters[1].Health, s.Fighters[1].Action = 0, sim.KnockedOut
					b := bot.New(rules, 0, 1, bot.Hard)
					for s.Frame < 10*sim.FrameRate && s.Arena.Gear[0].Weapon == sim.NoItem {
						s.Fighters[1].Frame = 1
						sim.Step(rules, s, []sim.Input{b.Input(s), 0}, scratch)
					}
					if s.Arena.Gear[0].Weapon == sim.NoItem {
						t.Errorf("%s on %s: from %v to %v, it is at %v after 10 s", rules.Characters[character].ID, stage.ID, spawn, pad, s.Fighters[0].Pos)
					}
				}
			}
		}
	}
}

func TestBotsFinishABrawlAndHurtWithEveryWeapon(t *testing.T) {
	rules, scratch := content.Builtin(), new(sim.Scratch)
	for _, stage := range rules.StagesFor(sim.ModeArena) {
		var damage [sim.ItemCount]int
		frames, most := 0, 0
		for seed := range uint32(4) {
			s := brawl(t, rules, stage, 0, 1, 2, 3)
			s.Random = fixed.Rand(seed)
			var bots [4]*bot.Bot
			var inputs [4]sim.Input
			for slot := range bots {
				bots[slot] = bot.New(rules, slot, uint64(seed)*4+uint64(slot), bot.Hard)
			}
			for s.Phase != sim.Over {
				for slot, b := range bots {
					inputs[slot] = b.Input(s)
				}
				sim.Step(rules, s, inputs[:], scratch)
				for _, event := range scratch.Events() {
					damage[event.Item] += int(event.Damage)
				}
				most = max(most, int(s.Live[0])+int(s.Live[1])+int(s.Live[2])+int(s.Live[3]))
			}
			frames += int(s.Frame)
			if s.Score(0)+s.Score(1)+s.Score(2)+s.Score(3) < 6 {
				t.Errorf("%s, seed %d: hardly a KO", rules.Stages[stage].ID, seed)
			}
		}
		t.Logf("%s: %d s a match, up to %d shots, damage by item %v", rules.Stages[stage].ID, frames/4/sim.FrameRate, most, damage)
		for item := sim.NoItem; item <= sim.Mines; item++ {
			if damage[item] < 500 {
				t.Errorf("%s: %d damage with %v", rules.Stages[stage].ID, damage[item], item)
			}
		}
	}
}
