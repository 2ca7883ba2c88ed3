package fuzz

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

var (
	matches = flag.Int("runs", 500, "how many matches to put each protocol through")
	limit   = flag.Duration("time", 0, "the longest to spend on each")
	seed    = flag.Uint64("seed", 1, "which ones")
)

// toy costs next to nothing, so its runs are all protocol. Its state is a hash of
// every input so far, and its set-up is the number of players. The state's lowest
// bit is for a bug to set: it ends the match, and the checksum misses it.
type toy struct {
	machine  int
	seats    bool // one to eight of them, which can be dropped in to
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

func (t toy) Open(players int) (*Match[uint64, uint16], error) {
	return &Match[uint64, uint16]{
		Start: new(uint64(2)), Players: players, DroppedInput: 1 << 15, DropIn: t.seats, MaxFrames: t.frames(), Delivers: t.delivers,
		NewGame:       func(on Machine) rollback.Game[uint64, uint16] { return toy{machine: on.ID, bug: t.bug} },
		Over:          func(s *uint64) bool { return *s%800 == 0 || *s&1 != 0 },
		ChecksumsOnly: true,
		Corrupt:       func(s *uint64) { *s += 2 },
		NewPlayers: func(random *rand.Rand) func(*uint64, []uint16) {
			return func(_ *uint64, inputs []uint16) {
				if slot := random.IntN(12); slot < players {
					inputs[slot] = uint16(random.IntN(1 << 15))
				}
			}
		},
	}, nil
}

func (t toy) frames() int {
	if t.seats {
		return 700 // It takes about 150 to drop in.
	}
	return 300
}

func (t toy) game() Game[int, uint64, uint16] {
	deal := func(random *rand.Rand) int {
		if t.seats && random.IntN(3) == 0 {
			return 1 + random.IntN(casefile.MaxPeers)
		}
		return 2 + random.IntN(3)
	}
	return Game[int, uint64, uint16]{Deal: deal, Open: t.Open}
}

func (t toy) search(test *testing.T, options Options) (Result, *Failure) {
	options.Log = test.Output()
	result, err := Search(test.Context(), t.game, options, nil)
	if err != nil {
		test.Fatal(err)
	}
	return result, result.Failure
}

func topology(refereed bool) Topology {
	if refereed {
		return Refereed
	}
	return PeerToPeer
}

// play plays a case once.
func play[G, S any, I comparable](game Game[G, S, I], c *casefile.Case[G]) (*Failure, Result, error) {
	t, err := newWorker(game).play(c)
	if err != nil {
		return nil, Result{}, err
	}
	return t.failure, t.tally, nil
}

func TestTheProtocolsSurviveEveryFault(t *testing.T) {
	for refereed, absent := range map[bool]casefile.Kind{false: casefile.Corrupt, true: casefile.Cut} {
		tally, found := toy{seats: true}.search(t, Options{Seed: *seed, Runs: *matches, Time: *limit, Topology: topology(refereed)})
		t.Logf("refereed %v: %d matches, %d drop-ins", refereed, tally.Runs, tally.faults[casefile.Join])
		if found != nil {
			t.Errorf("%s\n%s%s", found.Summary, found.Detail, found.Case)
			continue
		}
		for kind, count := range tally.faults {
			if (count == 0) != (casefile.Kind(kind) == absent) {
				t.Errorf("refereed %v: %d of %v", refereed, count, casefile.Kind(kind))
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
		check    string
		words    string
	}{
		{differsOn(watching), false, checkSpectator, "a spectator of player"},
		{differsOn(watching), true, checkSpectator, "a spectator of the referee"},
		{differsOn(refereeing), true, checkPeers, "the referee settled a state"},
		{differsOn(1), true, checkPeers, "player 2 went wrong by itself"},
		{scribbles, false, checkInputs, "player 1 confirmed the input ffff"},
		{scribbles, true, checkInputs, "the referee settled on the input ffff"},
		{garbles, false, checkProtocol, "player 2 refused an honest packet"},
		{garbles, true, checkProtocol, "player 2 refused an honest packet from the referee"},
		{endsAlone, false, checkProtocol, "reports a desync"},
		{deaf, false, checkLiveness, "no further"},
		{deaf, true, checkLiveness, "no further"},
	} {
		_, found := test.game.search(t, Options{Seed: 1, Runs: 100, Topology: topology(test.refereed)})
		if found == nil {
			t.Errorf("want %q, and every check held", test.words)
			continue
		}
		if found.Check != test.check || !strings.Contains(found.Summary, test.words) || found.CaseFrames > 120 {
			t.Errorf("want %q, got %+v in %d frames", test.words, found, found.CaseFrames)
			continue
		}
		saved, err := ReadCase[int](bytes.NewReader(found.Case))
		if err != nil {
			t.Fatalf("%v in %s", err, found.Case)
		}
		if again, err := Play(test.game.game(), saved); err != nil || again.Failure == nil || again.Failure.Check != found.Check || again.Failure.Frame != found.Frame {
			t.Errorf("%q played again as %+v, %v", test.words, again, err)
		}
	}
}

func TestAGameWithAPartMissingIsAnError(t *testing.T) {
	type game = Game[int, uint64, uint16]
	whole := toy{}.game()
	noMatch := game{Deal: whole.Deal, Open: func(int) (*Match[uint64, uint16], error) { return nil, nil }}
	type match = Match[uint64, uint16]
	without := func(remove func(*match)) func() game {
		return func() game {
			return game{Deal: whole.Deal, Open: func(setup int) (*match, error) {
				m, err := whole.Open(setup)
				remove(m)
				return m, err
			}}
		}
	}
	for _, test := range []struct {
		newGame func() game
		words   string
	}{
		{nil, "newGame is nil"},
		{func() game { return game{Open: whole.Open} }, "needs Deal and Open"},
		{func() game { return game{Deal: whole.Deal} }, "needs Deal and Open"},
		{func() game { return noMatch }, "Open must return a Match"},
		{without(func(m *match) { m.Start = nil }), "Start"},
		{without(func(m *match) { m.Over = nil }), "Over"},
		{without(func(m *match) { m.NewGame = nil }), "NewGame"},
		{without(func(m *match) { m.NewPlayers = nil }), "NewPlayers"},
	} {
		if _, err := Search(t.Context(), test.newGame, Options{Runs: 1}, nil); err == nil || !strings.Contains(err.Error(), test.words) {
			t.Errorf("Search: got %v, want %q", err, test.words)
		}
	}
	for words, broken := range map[string]game{"has no Open": {}, "must return a Match": noMatch} {
		if _, err := Play(broken, new(Case[int])); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("Play: got %v, want %q", err, words)
		}
	}
}

func TestALeaverWhoOnlyACrashedPeerHadDroppedIsDroppedAgain(t *testing.T) {
	c, err := casefile.Decode[int](strings.NewReader(`{"fuzz_case":2,"frames":1,"rollback_depth":1,"game":3,
		"peers":[{"window":8,"inputs":"0"},{"window":8,"inputs":"0"},{"window":8,"inputs":"0"}],
		"faults":[{"kind":"hitch","peer":1,"for_ms":2564},{"kind":"leave","peer":2,"for_ms":1},
			{"kind":"crash","peer":0,"at_ms":29,"for_ms":1},{"kind":"join","peer":2,"at_ms":22,"for_ms":1}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if failure, tally, err := play(toy{seats: true}.game(), c); failure != nil || err != nil || tally.Frames != 1 {
		t.Errorf("got %v, %+v, %v", failure, tally, err)
	}
}
