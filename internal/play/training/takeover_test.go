package training

import (
	"bytes"
	"testing"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func recordBots(t *testing.T, frames int) *replay.Replay {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var file bytes.Buffer
	var scratch sim.Scratch
	s, err := sim.NewState(rules, sim.Duel(0, 1))
	must(err)
	w, err := replay.NewWriter(&file, replay.Header{Rules: rules, Setup: sim.Duel(0, 1)})
	must(err)
	one, two := bot.New(rules, 0, 1, bot.Hard), bot.New(rules, 1, 2, bot.Hard)
	for range frames {
		inputs := []sim.Input{one.Input(s), two.Input(s)}
		sim.Step(rules, s, inputs, &scratch)
		must(w.Append(inputs, s.Checksum(), s))
	}
	must(w.End())
	r, err := replay.Read(&file)
	must(err)
	return r
}

func TestTakingOverWithTheSameInputsIsTheSameMatch(t *testing.T) {
	r := recordBots(t, 900)
	for slot := range 2 {
		for _, from := range []int{0, 1, 437, 899} {
			for _, rival := range []Rival{Recorded, HardRival} {
				at := r.Cursor()
				at.Seek(from)
				take := TakeOver(r, at, slot, rival)
				for try := 1; try <= 2; try++ {
					for take.Waiting() > 0 {
						take.Tick(sim.Heavy)
					}
					for frame := from + 1; frame <= r.Last(); frame++ {
						take.Tick(r.Inputs(frame)[slot])
					}
					if same := take.State().Checksum() == r.Checksum(r.Last()); from < 899 && same != (rival == Recorded) || take.Spent() != (rival == Recorded) {
						t.Errorf("slot %d from %d against %s, try %d: same is %v", slot, from, RivalNames[rival], try, same)
					}
					if allocs := testing.AllocsPerRun(50, func() { take.Tick(sim.Right) }); allocs != 0 {
						t.Errorf("%v allocations a frame past the end", allocs)
					}
					take.Retry()
				}
			}
		}
	}
}
