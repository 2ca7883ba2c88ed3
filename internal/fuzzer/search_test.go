package fuzzer

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

var (
	runs  = flag.Int("runs", 1000, "how many matches to put each protocol through")
	limit = flag.Duration("time", 0, "the longest to spend on each")
	seed  = flag.Uint64("seed", 1, "which ones")
)

// toy costs next to nothing, so its runs are all protocol. Its state is a hash of
// every input so far, and its set-up is the number of players. The state's lowest
// bit is for a bug to set: it ends the match, and the checksum misses it.
type toy struct {
	machine  int
	bug      func(machine int, s *uint64, inputs []uint16, pass rollback.Pass)
	delivers func(now time.Duration, from, to int, packet []byte) bool
}

func (t toy) Step(s *uint64, inputs []uint16, _ int, pass rollback.Pass) {
	for _, in := range inputs {
		*s = rollback.ChainChecksum(*s&^1, uint64(in)) &^ 1
	}
	if t.bug != nil {
		t.bug(t.machine, s, inputs, pass)
	}
}

func (toy) Copy(dst, src *uint64)               { *dst = *src }
func (toy) Checksum(s *uint64) uint64           { return *s &^ 1 }
func (toy) Encode(dst []byte, s *uint64) []byte { return binary.LittleEndian.AppendUint64(dst, *s) }

func (toy) Decode(s *uint64, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, s)
	return err
}

func (toy) Deal(random *rand.Rand) int             { return 2 + random.IntN(3) }
func (toy) Simpler(int) []Simpler[int]             { return nil }
func (toy) StartFrom(int, *uint64) (_ int, _ bool) { return }

func (t toy) Open(players int) (*Match[uint64, uint16], error) {
	return &Match[uint64, uint16]{
		Start: new(uint64(2)), Players: players, Left: 1 << 15, Frames: 300, Delivers: t.delivers,
		Boot:    func(on Machine) rollback.Game[uint64, uint16] { return toy{machine: on.ID, bug: t.bug} },
		Over:    func(s *uint64) bool { return *s%800 == 0 || *s&1 != 0 },
		Diff:    func(_, _ *uint64) []Field { return nil },
		Corrupt: func(s *uint64) { *s += 2 },
		Cast: func(random *rand.Rand) func(*uint64, []uint16) {
			return func(_ *uint64, inputs []uint16) {
				if slot := random.IntN(12); slot < players {
					inputs[slot] = uint16(random.IntN(1 << 15))
				}
			}
		},
	}, nil
}

func (t toy) search(test *testing.T, options Options) (Tally, *Finding[int]) {
	tally, found, err := Search(test.Context(), func() Target[int, uint64, uint16] { return t }, options)
	if err != nil {
		test.Fatal(err)
	}
	return tally, found
}

func TestTheProtocolsSurviveEveryFault(t *testing.T) {
	for refereed, absent := range map[bool]Kind{false: Corrupt, true: Cut} {
		tally, found := toy{}.search(t, Options{Seed: *seed, Runs: *runs, Time: *limit, Refereed: refereed})
		t.Logf("refereed %v: %d matches", refereed, tally.Runs)
		if found != nil {
			text, _ := found.Case.Encode()
			t.Errorf("%s\n%s%s", found.Summary, found.Detail, text)
			continue
		}
		for kind, count := range tally.Faults {
			if (count == 0) != (Kind(kind) == absent) {
				t.Errorf("refereed %v: %d of %v", refereed, count, Kind(kind))
			}
		}
		if (tally.Repairs > 0 && tally.Overruled > 0) != refereed {
			t.Errorf("refereed %v: %+v", refereed, tally)
		}
	}
}

// The game's plants cover the other checks.
func TestTheChecksOfAMatchCanFail(t *testing.T) {
	differsOn := func(faulty int) toy {
		return toy{bug: func(machine int, s *uint64, _ []uint16, _ rollback.Pass) {
			if machine == faulty {
				*s += 2
			}
		}}
	}
	scribbles := toy{bug: func(machine int, _ *uint64, inputs []uint16, _ rollback.Pass) {
		if machine == 0 || machine == refereeing {
			inputs[0] = 0xffff
		}
	}}
	deaf := toy{delivers: func(_ time.Duration, _, to int, _ []byte) bool { return to != 1 }}
	garbles := toy{delivers: func(_ time.Duration, _, to int, packet []byte) bool {
		if to == 1 {
			packet[0]++
		}
		return true
	}}
	endsAlone := toy{bug: func(machine int, s *uint64, _ []uint16, _ rollback.Pass) {
		if machine == 1 {
			*s |= 1
		}
	}}
	for _, test := range []struct {
		game     toy
		refereed bool
		check    Check
		words    string
	}{
		{differsOn(watching), false, Spectator, "a spectator of player"},
		{differsOn(watching), true, Spectator, "a spectator of the referee"},
		{differsOn(refereeing), true, Peers, "the referee settled a state"},
		{differsOn(1), true, Peers, "player 2 went wrong by itself"},
		{scribbles, false, Inputs, "player 1 confirmed the input ffff"},
		{scribbles, true, Inputs, "the referee settled on the input ffff"},
		{garbles, false, Protocol, "player 2 refused an honest packet"},
		{garbles, true, Protocol, "player 2 refused an honest packet from the referee"},
		{endsAlone, false, Protocol, "reports a desync"},
		{deaf, false, Liveness, "no further"},
		{deaf, true, Liveness, "no further"},
	} {
		_, found := test.game.search(t, Options{Seed: 1, Runs: 100, Refereed: test.refereed})
		if found == nil {
			t.Errorf("want %q, and every check held", test.words)
			continue
		}
		if found.Check != test.check || !strings.Contains(found.Summary, test.words) || found.Case.Frames > 120 {
			t.Errorf("want %q, got %+v in %d frames", test.words, found.Failure, found.Case.Frames)
			continue
		}
		text, _ := found.Case.Encode()
		saved, err := Decode[int](bytes.NewReader(text))
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		if again, _, err := Play(test.game, saved); err != nil || again == nil || again.Verdict() != saved.Found {
			t.Errorf("%q played again as %+v, %v", test.words, again, err)
		}
	}
}
