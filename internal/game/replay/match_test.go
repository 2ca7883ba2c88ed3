package replay

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// smallRules is one fighter on one stage for four, so that a test can afford to
// read a file once for each of its bytes.
func smallRules(t testing.TB) *sim.Rules {
	t.Helper()
	text, err := json.Marshal(content.Builtin())
	check(t, err)
	rules := new(sim.Rules)
	check(t, json.Unmarshal(text, rules))
	rules.Characters, rules.Stages = rules.Characters[:1], rules.Stages[:1]
	rules.Characters[0].Look, rules.Stages[0].Look = "", ""
	rules.Stages[0].Spawns = []fixed.Vec{{X: fixed.Int(-100)}, {X: fixed.Int(100)}, {X: fixed.Int(-300)}, {X: fixed.Int(300)}}
	rules.Tuning.Intro = 2
	return rules
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A script is a match of button mashers, and how it is to be recorded.
type script struct {
	rules   *sim.Rules
	players int
	seed    uint32
	start   int // the frame that recording begins from
	frames  int
	keep    []int
	cut     bool // no end record
	// These may change a frame's inputs before the step, and its state after.
	press func(frame int, inputs []sim.Input)
	plant func(s *sim.State)
}

// A take is a script as it was played.
type take struct {
	header    Header
	file      []byte
	checksums []uint64      // by frame
	inputs    [][]sim.Input // by frame
	sizes     []int         // by frame: the size of the file when its record was whole
}

func (sc script) play(t testing.TB) *take {
	t.Helper()
	if sc.rules == nil {
		sc.rules = smallRules(t)
	}
	setup := sim.Duel(0, 0)
	setup.Seed, setup.Players = sc.seed, make([]sim.Player, max(sc.players, 2))
	s, err := sim.NewState(sc.rules, setup)
	check(t, err)
	names := []string{"Zoë \x1b[2J", "山田 🥊", "", "d"}[:len(setup.Players)]
	tk := &take{
		header:    Header{Rules: sc.rules, Setup: setup, Names: names, Date: time.Date(2026, 3, 1, 20, 15, 0, 0, time.UTC)},
		checksums: []uint64{s.Checksum()}, inputs: [][]sim.Input{nil}, sizes: make([]int, sc.frames+1),
	}
	var (
		file    bytes.Buffer
		w       *Writer
		scratch sim.Scratch
	)
	random, held := rand.New(rand.NewPCG(1, 2)), make([]sim.Input, len(setup.Players))
	for frame := 0; frame <= sc.frames; frame++ {
		if frame > 0 {
			for slot := range held {
				if random.IntN(6) == 0 {
					held[slot] = sim.Input(random.Uint32()) & (sim.Directions | sim.Input(random.Uint32())&sim.Buttons)
				}
			}
			inputs := slices.Clone(held)
			if sc.press != nil {
				sc.press(frame, inputs)
			}
			sim.Step(sc.rules, s, inputs, &scratch)
			if sc.plant != nil {
				sc.plant(s)
			}
			tk.inputs, tk.checksums = append(tk.inputs, inputs), append(tk.checksums, s.Checksum())
			if w != nil {
				tk.sizes[frame] = file.Len() + 1 + 8 + 2*len(inputs) + 4
				check(t, w.Append(inputs, s.Checksum(), s))
			}
		}
		if frame == sc.start {
			if frame > 0 {
				tk.header.Start = new(sim.State)
				s.CopyTo(tk.header.Start)
			}
			w, err = NewWriter(&file, tk.header)
			check(t, err)
			tk.sizes[frame] = file.Len()
		}
		if slices.Contains(sc.keep, frame) {
			check(t, w.Keep(frame, s))
		}
	}
	if !sc.cut {
		check(t, w.End())
	}
	tk.file = file.Bytes()
	return tk
}

func read(t testing.TB, file []byte) *Replay {
	t.Helper()
	r, err := Read(bytes.NewReader(file))
	check(t, err)
	return r
}

func logOf(t testing.TB, file []byte) []byte {
	t.Helper()
	var log bytes.Buffer
	check(t, read(t, file).WriteLog(&log))
	return log.Bytes()
}

// forms returns the take as a replay and as a log.
func (tk *take) forms(t testing.TB) map[string]*Replay {
	return map[string]*Replay{"replay": read(t, tk.file), "log": read(t, logOf(t, tk.file))}
}

// holds fails unless r has the take's frames from first to last, and no others.
func (tk *take) holds(t testing.TB, r *Replay, first, last int) {
	t.Helper()
	if r.First() != first || r.Last() != last {
		t.Fatalf("has frames %d to %d, want %d to %d", r.First(), r.Last(), first, last)
	}
	for frame := first; frame <= last; frame++ {
		if r.Checksum(frame) != tk.checksums[frame] || frame > first && !slices.Equal(r.Inputs(frame), tk.inputs[frame]) {
			t.Fatalf("frame %d is %x %v, want %x %v", frame, r.Checksum(frame), r.Inputs(frame), tk.checksums[frame], tk.inputs[frame])
		}
	}
}

// nudge is a desync: player 2 gains a point of meter on one frame.
func nudge(frame uint32) func(*sim.State) {
	return func(s *sim.State) {
		if s.Frame == frame {
			s.Fighters[1].Meter++
		}
	}
}
