package bot_test

import (
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
	"github.com/backstep-game/backstep/internal/tools/balance"
)

func play(t *testing.T, rules *sim.Rules, character uint8, seed uint64, watch func(*sim.State, []sim.Event)) *sim.State {
	t.Helper()
	return balance.Play(rules, [2]balance.Side{{Character: character, Level: bot.Hard}, {Level: bot.Hard}}, seed, watch)
}

func TestTheSeedDecidesTheMatch(t *testing.T) {
	rules := content.Builtin()
	first := play(t, rules, 0, 7, nil)
	if !first.Equal(play(t, rules, 0, 7, nil)) || first.Equal(play(t, rules, 0, 8, nil)) {
		t.Error("want the same match from the same seed, and another from another")
	}
}

func TestABotReallyFightsAsEveryFighter(t *testing.T) {
	rules := content.Builtin()
	for i, character := range rules.Characters {
		did := map[string]int{}
		for seed := range uint64(40) {
			play(t, rules, uint8(i), seed, func(s *sim.State, events []sim.Event) {
				for _, event := range events {
					doer := event.Slot
					if event.Kind == sim.EventBlock {
						doer = event.Target
					}
					if doer != 0 {
						continue
					}
					did[event.Kind.String()]++
					if event.Punish {
						did["punish"]++
					}
					if event.Kind == sim.EventHit && s.Fighters[event.Target].Combo > 1 {
						did["combo"]++
					}
				}
			})
		}
		for _, deed := range []string{"hit", "block", "punish", "combo", "slam", "shock", "super", "backstep", "jump", "dash"} {
			if did[deed] < 3 {
				t.Errorf("%s: %s %d times in 40 matches", character.ID, deed, did[deed])
			}
		}
	}
}

// Two copies of a bot watch the same match but for one attack. Until the attack
// could have been noticed, they must do the same.
func TestABotCannotReactFasterThanAPerson(t *testing.T) {
	const fastest = 15
	rules := content.Builtin()
	reacted := 0
	for seed := range uint64(40) {
		for move := range rules.Characters[0].Moves {
			calm, err := sim.NewState(rules, sim.Duel(0, 0))
			if err != nil {
				t.Fatal(err)
			}
			calm.Phase = sim.Fight
			calm.Fighters[1].Pos.X = calm.Fighters[0].Pos.X * 3 / 10
			calm.Fighters[1].Instance++
			attacked := *calm
			foe := &attacked.Fighters[1]
			foe.Action, foe.Move = sim.Attack, uint8(move)
			one, other := bot.New(rules, 0, seed, bot.Master), bot.New(rules, 0, seed, bot.Master)
			for foe.Frame = 1; foe.Frame < 30; foe.Frame++ {
				if one.Input(calm) != other.Input(&attacked) {
					if reacted++; foe.Frame <= fastest {
						t.Fatalf("seed %d: reacted to move %d on its frame %d", seed, move, foe.Frame)
					}
					break
				}
			}
		}
	}
	if reacted == 0 {
		t.Error("it never reacted at all")
	}
}

func TestABotAllocatesNothing(t *testing.T) {
	rules := content.Builtin()
	s, err := sim.NewState(rules, sim.Duel(0, 1))
	if err != nil {
		t.Fatal(err)
	}
	one, other, scratch := bot.New(rules, 0, 1, bot.Hard), bot.New(rules, 1, 2, bot.Easy), new(sim.Scratch)
	if n := alloctest.Count(func() {
		for range 1500 {
			sim.Step(rules, s, []sim.Input{one.Input(s), other.Input(s)}, scratch)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTheLearnedTablesHaveTheShapeThatTheBotReads(t *testing.T) {
	rules, _ := content.WithBoss(content.Builtin())
	names := []string{bot.Common}
	for _, c := range rules.Characters {
		names = append(names, c.ID)
	}
	for _, name := range names {
		if got, want := len(bot.Learned()[name]), bot.RowCount*bot.ActionCount; got != want {
			t.Errorf("%s has %d bytes, want %d: train again", name, got, want)
		}
	}
}

// There is no time to see a throw and break it, so a bot has to expect one.
func TestABotBreaksTheThrowsOfSomeoneWhoKeepsTrying(t *testing.T) {
	rules := content.Builtin()
	thrower := &balance.Strategy{Range: 90, Guards: true}
	thrower.Routines[0], thrower.Routines[1] = balance.Routine{{Hold: 6, Frames: 1}}, balance.Routine{{Path: "5", Buttons: sim.Throw, Hold: 1, Frames: 30}}
	breaks := 0
	for seed := range uint64(120) {
		sides := [2]balance.Side{{Strategy: thrower}, {Character: uint8(seed) % uint8(len(rules.Characters)), Level: bot.Hard}}
		balance.Play(rules, sides, seed, func(_ *sim.State, events []sim.Event) {
			if slices.ContainsFunc(events, func(e sim.Event) bool { return e.Kind == sim.EventBreak }) {
				breaks++
			}
		})
	}
	if breaks < 3 {
		t.Errorf("%d throws were broken", breaks)
	}
}
