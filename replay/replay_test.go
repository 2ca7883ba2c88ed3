package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/replay"
	"github.com/backstep-game/backstep/sim"
)

func logOf(t *testing.T, r *replay.Replay) string {
	t.Helper()
	var text strings.Builder
	if err := r.WriteLog(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestStatesHaveTheRecordedChecksums(t *testing.T) {
	r := record(200)
	for asked, frame := range map[int]int{-5: 0, 0: 0, 210: 210, 450: 450, 600: 600, 9000: 600} {
		if s := r.State(asked); s.Frame() != frame || s.Checksum() != r.Checksum(frame) {
			t.Errorf("asked for frame %d: got %d, with checksum %x", asked, s.Frame(), s.Checksum())
		}
	}
	if s := r.State(210); s.Rules().Hash() != sim.Builtin().Hash() || s.Fighter(1).Y <= 0 {
		t.Errorf("in the jump: %+v", s.Fighter(1))
	}
	if r.Inputs(0) != nil || r.Inputs(601) != nil || !r.Complete() || time.Since(r.Date()) > time.Hour {
		t.Error("inputs outside the recording, or no end, or no date")
	}
}

func TestAClipStartsLateAndAgreesWithItsMatch(t *testing.T) {
	whole := record(200)
	state := whole.State(190)
	var file bytes.Buffer
	w, err := replay.NewWriter(&file, state)
	for err == nil && state.Frame() < 250 {
		inputs := whole.Inputs(state.Frame() + 1)
		state.Step(inputs...)
		err = w.Append(state, inputs...)
	}
	if err != nil {
		t.Fatal(err)
	}
	if w.Append(state, sim.Up) == nil {
		t.Error("one input was taken for two players")
	}
	clip, err := replay.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	if d, err := replay.Diff(whole, clip); d != nil || err != nil || clip.First() != 190 || clip.Last() != 250 || clip.Complete() {
		t.Errorf("frames %d to %d: %+v, %v", clip.First(), clip.Last(), d, err)
	}
	if !reflect.DeepEqual(clip.State(200).Setup(), state.Setup()) || len(clip.Names()) != 2 {
		t.Errorf("set-up %+v, names %q", clip.State(200).Setup(), clip.Names())
	}
}

func TestAnAlteredLogFailsToVerify(t *testing.T) {
	r := record(200)
	path := filepath.Join(t.TempDir(), "match.log")
	altered := strings.Replace(logOf(t, r), fmt.Sprintf("\n77 %016x", r.Checksum(77)), "\n77 0000000000000001", 1)
	if err := os.WriteFile(path, []byte(altered), 0o644); err != nil {
		t.Fatal(err)
	}
	opened, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if d := opened.Verify(); d == nil || d.Frame != 77 || d.Cause != replay.CauseState {
		t.Errorf("got %+v", d)
	}
}

func TestRefusalsCanBeToldApart(t *testing.T) {
	for text, want := range map[string]error{
		"": replay.ErrNoHeader,
		strings.Replace(logOf(t, record(0)), "\n7 ", "\n9 ", 1):                       replay.ErrDamaged,
		strings.Replace(logOf(t, record(0)), "checksum log 1", "checksum log 999", 1): replay.ErrNewer,
		"# backstep checksum log 1\n#" + strings.Repeat("x", 1<<20) + "\n":            replay.ErrTooLarge,
	} {
		if r, err := replay.Read(strings.NewReader(text)); r != nil || !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestAWriterRefusesAMissingState(t *testing.T) {
	first, err := sim.NewState(sim.Builtin(), sim.Setup{Players: make([]sim.Player, 2)})
	if err != nil {
		t.Fatal(err)
	}
	w, err := replay.NewWriter(new(bytes.Buffer), first)
	if err != nil {
		t.Fatal(err)
	}
	for _, state := range []*sim.State{nil, {}} {
		_, started := replay.NewWriter(new(bytes.Buffer), state)
		for _, err := range []error{started, w.Append(state, 0, 0)} {
			if err == nil || !strings.Contains(err.Error(), "no state") {
				t.Errorf("got %v", err)
			}
		}
	}
}
