package golden

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/record"
)

func open(t *testing.T, path string) *replay.Replay {
	t.Helper()
	r, err := replay.Open(path)
	check(t, err)
	return r
}

func TestEveryRecordingPlaysAsItDid(t *testing.T) {
	var (
		frames   int
		digest   uint64
		versions = map[uint16]bool{}
	)
	paths := glob(t, "testdata/*/*.bsr", "testdata/*/*.log")
	for _, path := range paths {
		r := open(t, path)
		versions[r.Rules.Version] = true
		if d := r.Verify(); d != nil {
			t.Errorf("%s parts at frame %d; at frame %d: %.300s", path, d.Frame, d.FieldsFrame, fmt.Sprint(d.Fields))
			continue
		}

		// What is written here must read the same as what was written elsewhere.
		var file, log bytes.Buffer
		w, err := replay.NewWriter(&file, r.Header)
		check(t, err)
		c := r.Cursor()
		for c.Step() {
			check(t, w.Append(c.Inputs(), c.State().Checksum(), c.State()))
		}
		check(t, r.WriteLog(&log))
		for _, written := range []*bytes.Buffer{&file, &log} {
			again, err := replay.Read(written)
			check(t, err)
			if d, err := recording.Diff(r.Recording, again.Recording); d != nil || err != nil || again.Last() != r.Last() || again.Verify() != nil {
				t.Errorf("%s, written again: %+v, %v", path, d, err)
			}
		}
		frames, digest = frames+r.Last()-r.First(), digest+c.State().Checksum()
	}
	for version := uint16(1); version <= sim.Version; version++ {
		if !versions[version] {
			t.Errorf("no recording is of sim version %d; testdata/README.md says how to add one", version)
		}
	}
	t.Logf("%s: %d recordings, %d frames, checksums %016x", runtime.GOARCH, len(paths), frames, digest)
}

// bill writes who fights where, and for what.
func bill(r *replay.Replay) string {
	var sides []string
	for slot, p := range r.Setup.Players {
		sides = append(sides, fmt.Sprintf("%s:%s/%d", r.Names[slot], r.Rules.Characters[p.Character].ID, p.Team))
	}
	return fmt.Sprintf("%s on %s, seed %d, to %d in %d s", strings.Join(sides, " "),
		r.Rules.Stages[r.Setup.Stage].ID, r.Setup.Seed, r.Setup.RoundsToWin, r.Setup.RoundSeconds)
}

func TestV1RecordingsOpenWhole(t *testing.T) {
	for _, want := range []struct {
		file, bill  string
		first, last int
		checksum    uint64
		ending      sim.Ending
		winners     sim.Slots
	}{
		{"duel-rook-vesper.bsr", "Ada:rook/0 Sam:vesper/0 on rooftop, seed 1, to 2 in 14 s", 0, 2164, 0x23ead7d5f325ded4, sim.TimeOut, 0b1},
		{"duel-vesper-brick.bsr", "Ada:vesper/0 Sam:brick/0 on harbour, seed 2, to 1 in 30 s", 0, 1408, 0x2902789538ce0301, sim.KO, 0b10},
		{"duel-brick-halo.bsr", "Ada:brick/0 Sam:halo/0 on shrine, seed 3, to 1 in 0 s", 0, 1716, 0xa040b00067d8288c, sim.KO, 0b10},
		{"duel-halo-rook.bsr", "Ada:halo/0 Sam:rook/0 on rooftop, seed 4, to 1 in 30 s", 0, 2020, 0x565495bf977a41b8, sim.KO, 0b1},
		{"arena-skyline.bsr", "Ada:rook/0 Sam:vesper/0 Kit:brick/0 Bo:halo/0 on skyline, seed 5, to 5 in 35 s", 0, 2466, 0x06ccf39651d8e620, sim.KO, 0b1},
		{"arena-drydock.bsr", "Ada:halo/1 Sam:brick/2 Kit:vesper/1 Bo:rook/2 on drydock, seed 6, to 3 in 35 s", 0, 2116, 0x1c9ad2f3f6a3f4dc, sim.KO, 0b1010},
		{"arena-pagoda.bsr", "Ada:brick/0 Sam:rook/0 Kit:halo/0 Bo:vesper/0 on pagoda, seed 7, to 9 in 0 s", 0, 1701, 0x1f97bc3cc3e49c24, sim.Forfeit, 0b10},
		{"content-duel.bsr", ":atlas/0 :plain_jo/0 :atlas/0 on ledge, seed 8, to 1 in 25 s", 0, 1569, 0x7974042a2cef3335, sim.KO, 0b100},
		{"content-arena.bsr", ":atlas/1 :plain_jo/0 :plain_jo/1 :atlas/0 on foundry, seed 9, to 5 in 30 s", 0, 2096, 0x92c7836f6db488ec, sim.TimeOut, 0b10},
		{"mirror-duel.bsr", ":atlas/0 :atlas/0 on bare-floor, seed 10, to 1 in 0 s", 0, 1269, 0x638ad9e38f125515, sim.DoubleKO, 0b0},
		{"mirror-time-out.bsr", ":plain_jo/0 :plain_jo/0 on bare-floor, seed 11, to 1 in 5 s", 0, 542, 0xa08f67449b28a256, sim.TimeOutDraw, 0b0},
		{"sudden-death.bsr", ":atlas/1 :plain_jo/2 :plain_jo/1 :atlas/2 on foundry, seed 12, to 3 in 3 s", 0, 459, 0x68efea6b55ce2d59, sim.KO, 0b101},
		{"late-start.bsr", "Zoë:plain_jo/0 :atlas/0 山田 🥊:plain_jo/0 on foundry, seed 13, to 5 in 180 s", 700, 1020, 0x8e588251831aee68, sim.Undecided, 0b0},
		{"late-start.log", "Zoë:plain_jo/0 :atlas/0 山田 🥊:plain_jo/0 on foundry, seed 13, to 5 in 180 s", 700, 1020, 0x8e588251831aee68, sim.Undecided, 0b0},
		{"cut-off.bsr", "Ada:plain_jo/0 Sam:atlas/0 on bare-floor, seed 14, to 2 in 60 s", 0, 341, 0xa05299cb990a124f, sim.Undecided, 0b0},
		{"sudden-death-draw.bsr", ":atlas/0 :atlas/0 on bare-arena, seed 16, to 1 in 1 s", 0, 542, 0x211672f046c1a77a, sim.TimeOutDraw, 0b0},
		{"content-swarm.bsr", ":atlas/0 :plain_jo/0 :plain_jo/0 on foundry, seed 17, to 2 in 8 s", 0, 368, 0xb4914cbb628dd133, sim.KO, 0b100},
		{"mirror-arena.bsr", ":atlas/0 :atlas/0 on bare-arena, seed 18, to 1 in 20 s", 0, 1706, 0x8d79a2332f850f47, sim.TimeOutDraw, 0b0},
	} {
		r := open(t, filepath.Join("testdata/v1", want.file))
		c := r.Cursor()
		c.Seek(r.Last())
		got, s := want, c.State()
		got.bill, got.first, got.last = bill(r), r.First(), r.Last()
		if got.checksum, got.ending, got.winners = s.Checksum(), s.Ending, s.Winners; got != want {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
		if r.Rules.Version != 1 || r.Complete != (want.file != "cut-off.bsr") || !r.Date.Equal(time.Date(2026, 12, 25, 15, 30, 0, 0, time.UTC)) {
			t.Errorf("%s: sim version %d, complete %t, date %v", want.file, r.Rules.Version, r.Complete, r.Date)
		}
	}
}

func TestV1LogHoldsWhatItsReplayDoes(t *testing.T) {
	var logs [2]strings.Builder
	file, log := open(t, "testdata/v1/late-start.bsr"), open(t, "testdata/v1/late-start.log")
	check(t, file.WriteLog(&logs[0]))
	check(t, log.WriteLog(&logs[1]))
	if !reflect.DeepEqual(file.Rules, log.Rules) || logs[0].String() != logs[1].String() {
		t.Error("they differ")
	}
	if !strings.Contains(logs[1].String(), "\n# state: ") {
		t.Error("the kept state is lost")
	}
}

// A rule that no golden match uses could change unnoticed.
func TestV1RecordingsUseTheWholeGame(t *testing.T) {
	seen := map[string]int{}
	want := []string{"stage rooftop", "stage harbour", "stage shrine", "stage skyline", "stage drydock", "stage pagoda"}
	for _, path := range glob(t, "testdata/v1/*.bsr") {
		r := open(t, path)
		seen["stage "+r.Rules.Stages[r.Setup.Stage].ID]++
		for _, fighter := range r.Rules.Characters {
			for _, move := range fighter.Moves {
				want = append(want, fighter.ID+"'s "+move.ID)
			}
		}
		for c := r.Cursor(); c.Step(); {
			s := c.State()
			seen[fmt.Sprint("ending ", s.Ending)]++
			for _, f := range s.Slots() {
				if fighter := &r.Rules.Characters[f.Character]; f.Action == sim.Attack {
					seen[fighter.ID+"'s "+fighter.Moves[f.Move].ID]++
				}
			}
			for _, e := range c.Events() {
				switch e.Kind {
				case sim.EventHit:
					seen[fmt.Sprint(s.Mode, " hit by ", r.Rules.Characters[s.Fighters[e.Slot].Character].ID)]++
				case sim.EventPickup, sim.EventShoot:
					seen[fmt.Sprint(e.Kind, " ", e.Item)]++
				}
			}
		}
	}
	for _, id := range []string{"rook", "vesper", "brick", "halo"} {
		for _, mode := range []sim.Mode{sim.ModeDuel, sim.ModeArena} {
			if hits := seen[fmt.Sprint(mode, " hit by ", id)]; hits < 5 {
				t.Errorf("%s lands only %d hits in the %v", id, hits, mode)
			}
		}
	}
	for _, weapon := range []sim.Item{sim.Railgun, sim.Scatter, sim.Missiles, sim.Grenades, sim.Mines} {
		want = append(want, fmt.Sprint(sim.EventShoot, " ", weapon))
	}
	want = append(want, fmt.Sprint(sim.EventPickup, " ", sim.Shield), fmt.Sprint(sim.EventPickup, " ", sim.Medkit))
	for _, ending := range []sim.Ending{sim.KO, sim.DoubleKO, sim.TimeOut, sim.TimeOutDraw, sim.Forfeit} {
		want = append(want, fmt.Sprint("ending ", ending))
	}
	slices.Sort(want)
	if missing := slices.DeleteFunc(slices.Compact(want), func(w string) bool { return seen[w] > 0 }); len(missing) > 0 {
		t.Errorf("no match has %s", strings.Join(missing, ", "))
	}
}

func TestV2RecordingsOpenWhole(t *testing.T) {
	online, err := replay.Open("testdata/v2/online.bsr")
	check(t, err)
	ticks, rolledBack := 0, 0
	for tick := range online.Ticks() {
		ticks, rolledBack = ticks+1, rolledBack+tick.RolledBack
	}
	if got := fmt.Sprint(online.Last(), ticks, rolledBack, online.Maker.Slots, online.Maker.Processor); got != "420 420 1 [0]amd64" {
		t.Errorf("online.bsr has %s", got)
	}

	a, err := record.Open("testdata/v2/other-game/player1.bsr")
	check(t, err)
	b, err := record.Open("testdata/v2/other-game/player2.log")
	check(t, err)
	d, err := record.Diff(a, b)
	check(t, err)
	if name, version := b.Game(); fmt.Sprint(name, version, a.First(), b.Last(), a.Complete(), d.Frame, d.Fields[:2]) != "undertow1 874 1112 true 1107 [{Coming[0] 13 12} {Coming[1] 18 19}]" {
		t.Errorf("the other game's have %v", fmt.Sprint(name, version, a.First(), b.Last(), a.Complete(), d.Frame, d.Fields[:2]))
	}
}

func TestV2RecordingsUseTheRulesThatItAdded(t *testing.T) {
	seen := map[string]bool{}
	for _, path := range glob(t, "testdata/v2/duel-*.bsr", "testdata/v2/arena.bsr") {
		r := open(t, path)
		for cursor := r.Cursor(); cursor.Step(); {
			for _, e := range cursor.Events() {
				seen["escape"] = seen["escape"] || e.Kind == sim.EventShock
				seen["swap"] = seen["swap"] || e.Kind == sim.EventBackstep && e.Part == 1
				seen["arena KO"] = seen["arena KO"] || e.Kind == sim.EventKO && cursor.State().Mode == sim.ModeArena
			}
			for _, f := range cursor.State().Slots() {
				c := &r.Rules.Characters[f.Character]
				seen[c.ID] = true
				seen[c.Moves[f.Move].ID] = true
				seen["roll"] = seen["roll"] || f.Action == sim.Wakeup && f.Vel.X != 0
				seen["late rise"] = seen["late rise"] || f.Action == sim.Knockdown && f.Frame > 30
			}
		}
	}
	for _, want := range []string{"rook", "vesper", "brick", "halo", "bow_wave", "take_wing", "understudy", "escape", "swap", "roll", "late rise", "arena KO"} {
		if !seen[want] {
			t.Errorf("none has %s", want)
		}
	}
}
