//go:build !js

package match_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
	"github.com/backstep-game/backstep/internal/testkit/matchtest"
)

var builtin = content.Builtin()

// pipeStore records into a pipe, which a test can block or break.
type pipeStore struct {
	recorder.Store
	pipe *io.PipeWriter
}

func (s pipeStore) Create(recorder.Wanted) (string, io.WriteCloser, error) {
	return "pipe", s.pipe, nil
}

var twoBots = []*match.Bot{{Seed: 1, Level: bot.Hard}, {Seed: 2, Level: bot.Easy}}

func newLocal(t *testing.T, options match.Options, bots ...*match.Bot) *match.Match {
	t.Helper()
	options.Rules = builtin
	m, err := match.NewLocal(options, sim.Duel(0, 1), bots)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func playLocal(t *testing.T, options match.Options) match.Result {
	t.Helper()
	m := newLocal(t, options, twoBots...)
	if err := m.RunFlatOut(t.Context()); err != nil {
		t.Fatal(err)
	}
	return m.Result()
}

func TestLocalBotsPlayTheSameMatchIntoSeparateFiles(t *testing.T) {
	options := match.Options{Recordings: recorder.In(filepath.Join(t.TempDir(), "new", "folder"))}
	a, b := playLocal(t, options), playLocal(t, options)
	if a.Winner == nil || !a.Decided || a.Checksum != b.Checksum || a.Ticks != a.Frames || a.Recording == b.Recording {
		t.Errorf("got %+v and %+v", a, b)
	}
	matchtest.WantRecorded(t, a)
	matchtest.WantRecorded(t, b)
}

func TestPeopleTakeTheSlotsThatBotsLeave(t *testing.T) {
	for _, delay := range []int{0, 3} {
		m := newLocal(t, match.Options{Frames: 10, LocalDelay: delay, Recordings: recorder.In(t.TempDir())}, twoBots[0], nil)
		for input := sim.Heavy | sim.Left | sim.Right; m.Tick(time.Time{}, []sim.Input{input}); input = 0 {
			if !m.Over() && m.Previous().Frame+1 != m.State().Frame {
				t.Fatalf("frame %d follows %d", m.State().Frame, m.Previous().Frame)
			}
		}
		r := matchtest.WantRecorded(t, m.Result())
		for frame := 1; frame <= 10; frame++ {
			if got := r.Inputs(frame)[1]; got&^sim.Heavy != 0 || (got == sim.Heavy) != (frame == 1+delay) {
				t.Errorf("with a delay of %d, frame %d has %v", delay, frame, got)
			}
		}
	}
}

func TestALocalTickDoesNotAllocate(t *testing.T) {
	m := newLocal(t, match.Options{Recordings: recorder.In(t.TempDir())}, twoBots[0])
	people := []sim.Input{sim.Left}
	allocations := alloctest.Count(func() {
		for range 400 {
			m.Tick(time.Time{}, people)
			m.Stats()
		}
	})
	if allocations != 0 || m.Over() {
		t.Errorf("%v allocations by frame %d", allocations, m.State().Frame)
	}
}

func TestRecordToChecksWithoutTouching(t *testing.T) {
	dir := t.TempDir()
	old, numbered, fresh := filepath.Join(dir, "old.bsr"), filepath.Join(dir, "old-2.bsr"), filepath.Join(dir, "fresh.bsr")
	for _, name := range []string{old, numbered} {
		if err := os.WriteFile(name, []byte("precious"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, bad := range []string{dir, filepath.Join(dir, "missing", "a.bsr"), filepath.Join(old, "a.bsr")} {
		if _, err := recorder.To(bad); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
	if _, err := recorder.To(fresh); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(fresh); err == nil {
		t.Error("the check left a file behind")
	}
	wantKept := func(name string) {
		if text, _ := os.ReadFile(name); string(text) != "precious" {
			t.Errorf("%s was overwritten", name)
		}
	}
	recordings, err := recorder.To(old)
	if err != nil {
		t.Fatal(err)
	}
	wantKept(old)
	first, second := playLocal(t, match.Options{Frames: 5, Recordings: recordings}), playLocal(t, match.Options{Frames: 9, Recordings: recordings})
	if first.Recording != old || second.Recording != filepath.Join(dir, "old-3.bsr") {
		t.Errorf("they went to %s and %s", first.Recording, second.Recording)
	}
	matchtest.WantRecorded(t, first)
	wantKept(numbered)
}

func TestAMatchGoesOnWhenItCannotBeRecorded(t *testing.T) {
	if r := playLocal(t, match.Options{Frames: 50, Recordings: recorder.In(filepath.Join(os.DevNull, "x"))}); r.Frames != 50 || r.RecordingErr == nil {
		t.Errorf("with no folder: %+v", r)
	}
	for words, fail := range map[string]func(*io.PipeReader){
		"no space":      func(r *io.PipeReader) { r.CloseWithError(errors.New("no space")) },
		"not answering": func(*io.PipeReader) {},
	} {
		synctest.Test(t, func(t *testing.T) {
			drain, disk := io.Pipe()
			defer drain.Close() //nolint:errcheck // It cannot fail.
			recordings := pipeStore{recorder.In(t.TempDir()), disk}
			m, began := newLocal(t, match.Options{Frames: 50, Recordings: recordings}, twoBots...), time.Now()
			fail(drain)
			for range 49 {
				m.Tick(began, nil)
			}
			if time.Since(began) != 0 {
				t.Errorf("the match waited %v for the disk", time.Since(began))
			}
			m.Tick(began, nil)
			if r := m.Result(); r.Frames != 50 || !strings.Contains(fmt.Sprint(r.RecordingErr), words) {
				t.Errorf("got %+v, want %q", r, words)
			}
		})
	}
}
