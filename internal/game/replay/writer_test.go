package replay

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

func TestARecordingReadsBackInBothForms(t *testing.T) {
	for _, sc := range []script{
		{frames: 0}, {frames: 700}, {frames: 700, players: 3}, {frames: 700, players: 4, seed: 9},
		{frames: 700, start: 333}, {frames: 50, cut: true},
	} {
		tk := sc.play(t)
		for form, r := range tk.forms(t) {
			tk.holds(t, r, sc.start, sc.frames)
			if r.Complete == sc.cut {
				t.Errorf("%+v as a %s: complete is %v", sc, form, r.Complete)
			}
			if d := r.Verify(); d != nil {
				t.Errorf("%+v as a %s: %+v", sc, form, d)
			}
			want := tk.header
			if !reflect.DeepEqual(r.Setup, want.Setup) || !slices.Equal(r.Names, want.Names) ||
				!r.Date.Equal(want.Date) || r.Rules.Hash() != want.Rules.Hash() || (r.Start != nil) != (sc.start > 0) {
				t.Errorf("%+v as a %s: the header is %+v", sc, form, r.Header)
			}
			if r.Inputs(sc.start) != nil || r.Inputs(sc.frames+1) != nil || r.Checksum(sc.frames+1) != 0 {
				t.Errorf("%+v as a %s: has frames outside its range", sc, form)
			}
		}
	}
}

func TestTheHeaderIsReadAlone(t *testing.T) {
	tk := script{frames: 3000}.play(t)
	for _, file := range [][]byte{tk.file, logOf(t, tk.file)} {
		in := bytes.NewReader(file)
		h, err := ReadHeader(in)
		check(t, err)
		if h.Names[1] != "山田 🥊" || h.Rules.Characters[0].ID != tk.header.Rules.Characters[0].ID {
			t.Errorf("the header is %+v", h)
		}
		if in.Len() < len(file)/2 {
			t.Errorf("read %d of %d bytes", len(file)-in.Len(), len(file))
		}
	}
}

func TestAReaderSharesARulesetOnlyWhileItIsTheSame(t *testing.T) {
	other := smallRules(t)
	other.Characters[0].Health++
	a, b := script{frames: 5}.play(t), script{rules: other, frames: 5}.play(t)
	var (
		reader Reader
		last   *sim.Rules
	)
	for i, c := range []struct {
		take   *take
		file   []byte
		shared bool
	}{{a, a.file, false}, {a, a.file, true}, {a, logOf(t, a.file), true}, {b, b.file, false}, {a, a.file, false}} {
		r, err := reader.Read(bytes.NewReader(c.file))
		check(t, err)
		if !reflect.DeepEqual(r.Rules, c.take.header.Rules) || (r.Rules == last) != c.shared {
			t.Errorf("file %d has the wrong rules, or sharing is not %t", i, c.shared)
		}
		last = r.Rules
		if _, err := reader.Read(bytes.NewReader(forge(1, duelSummary, nil, nil))); !errors.Is(err, recording.ErrDamaged) {
			t.Errorf("a file with no rules, after file %d: %v", i, err)
		}
	}
}

func TestAppendAllocatesNothing(t *testing.T) {
	rules := smallRules(t)
	setup := sim.Setup{Players: make([]sim.Player, 4), RoundsToWin: 1}
	s, err := sim.NewState(rules, setup)
	check(t, err)
	w, err := NewWriter(io.Discard, Header{Rules: rules, Setup: setup})
	check(t, err)
	inputs := make([]sim.Input, 4)
	// Count warms up with one run, so the largest state comes only in the second.
	allocs := alloctest.Count(func() {
		for range 2 * keyframeEvery {
			s.Frame++
			check(t, w.Append(inputs, 1, s))
		}
		s.Live = [sim.World + 1]uint8{sim.PoolSize, sim.PoolSize, sim.PoolSize, sim.PoolSize}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestResetWritesWhatANewWriterWould(t *testing.T) {
	tk := script{frames: 20}.play(t)
	var w Writer
	other := Header{Rules: content.Builtin(), Setup: sim.Duel(0, 0)}
	for _, before := range []Header{other, tk.header} {
		check(t, w.Reset(io.Discard, before))
		check(t, w.Append(tk.inputs[1], 5, nil))
		var file bytes.Buffer
		check(t, w.Reset(&file, tk.header))
		for frame := 1; frame <= 20; frame++ {
			check(t, w.Append(tk.inputs[frame], tk.checksums[frame], nil))
		}
		check(t, w.End())
		if !bytes.Equal(file.Bytes(), tk.file) {
			t.Error("the files differ")
		}
	}
}

func TestOnlyTheFirstRecordingByARulesetPacksIt(t *testing.T) {
	rules := content.Builtin()
	first, err := packRules(rules)
	check(t, err)
	allocs := testing.AllocsPerRun(3, func() {
		_, err := NewWriter(io.Discard, Header{Rules: rules, Setup: sim.Duel(0, 0)})
		check(t, err)
	})
	if again, _ := packRules(rules); &again[0] != &first[0] || allocs > 30 {
		t.Errorf("it was packed again, or starting a recording took %v allocations", allocs)
	}
}

func TestMisuseIsRefusedAndSpoilsNothing(t *testing.T) {
	tk := script{frames: 1}.play(t)
	var file bytes.Buffer
	w, err := NewWriter(&file, tk.header)
	check(t, err)
	later := &sim.State{Match: sim.Match{Frame: 7}}
	_, noRules := NewWriter(io.Discard, Header{})
	_, noPlayers := NewWriter(io.Discard, Header{Rules: tk.header.Rules})
	_, longName := NewWriter(io.Discard, Header{Rules: tk.header.Rules, Setup: tk.header.Setup, Names: []string{strings.Repeat("n", 1<<20)}})
	for want, err := range map[string]error{
		"3 inputs for 2 players": w.Append(make([]sim.Input, 3), 0, nil),
		"state is of frame 7":    w.Append(tk.inputs[1], 0, later),
		"has frames 0 to 0":      w.Keep(7, later),
		"no rules":               noRules,
		"players, not 0":         noPlayers,
		"too large":              longName,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	check(t, w.Append(tk.inputs[1], tk.checksums[1], nil))
	check(t, w.End())
	if w.Append(tk.inputs[1], 0, nil) == nil || !bytes.Equal(file.Bytes(), tk.file) {
		t.Error("the file is not the one frame that was accepted")
	}
}

// fullDisk fails once, partway through a write.
type fullDisk struct {
	bytes.Buffer
	room int
}

var errDiskFull = errors.New("disk full")

func (d *fullDisk) Write(p []byte) (int, error) {
	if n := d.room - d.Len(); n >= 0 && n < len(p) {
		d.room = -1
		d.Buffer.Write(p[:n])
		return n, errDiskFull
	}
	return d.Buffer.Write(p)
}

func TestAFullDiskLeavesAReplayThatIsCutOff(t *testing.T) {
	tk := script{frames: 20}.play(t)
	disk := &fullDisk{room: tk.sizes[10] + 5}
	w, err := NewWriter(disk, tk.header)
	check(t, err)
	for frame := 1; frame <= 20; frame++ {
		if err := w.Append(tk.inputs[frame], tk.checksums[frame], nil); errors.Is(err, errDiskFull) != (frame > 10) {
			t.Fatalf("frame %d: %v", frame, err)
		}
	}
	if !errors.Is(w.End(), errDiskFull) {
		t.Error("End hid the failure")
	}
	tk.holds(t, read(t, disk.Bytes()), 0, 10)
}

func BenchmarkAppend(b *testing.B) {
	h := Header{Rules: content.Builtin(), Setup: sim.Duel(0, 0)}
	s, err := sim.NewState(h.Rules, h.Setup)
	check(b, err)
	var (
		file bytes.Buffer
		w    Writer
	)
	inputs := make([]sim.Input, 2)
	for b.Loop() {
		if s.Frame %= 3600; s.Frame == 0 {
			file.Reset()
			check(b, w.Reset(&file, h))
		}
		s.Frame++
		if err := w.Append(inputs, 1, s); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMinute(b *testing.B) {
	tk := script{rules: content.Builtin(), frames: 3600}.play(b)
	r := read(b, tk.file)
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			read(b, tk.file)
		}
		b.ReportMetric(float64(len(tk.file)), "file-bytes")
	})
	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			r.Verify()
		}
	})
}
