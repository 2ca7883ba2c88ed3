//go:build !js

package netplay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/report"
)

// planted is a step that goes wrong on one frame.
func planted(frame uint32) func(*sim.Rules, *sim.State, []sim.Input, *sim.Scratch) {
	return func(rules *sim.Rules, s *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
		sim.Step(rules, s, inputs, scratch)
		if s.Frame == frame {
			s.Fighters[1].Meter++
		}
	}
}

func wantDesync(t *testing.T, p *player, frame int, field string) {
	t.Helper()
	d := p.Match().Result().Desync
	if asErr, _ := errors.AsType[*match.Desync](p.Match().Err()); d == nil || asErr != d {
		t.Fatalf("slot %d has desync %v and error %v", p.Slot(), d, p.Match().Err())
	}
	if d.Frame != frame || len(d.Fields) != 1 || d.Fields[0].Field != field || !strings.Contains(d.Report, field) || d.Report == report.Plain(d.Report) {
		t.Errorf("slot %d found %v at frame %d, want %s at %d, in colour:\n%s", p.Slot(), d.Fields, d.Frame, field, frame, d.Report)
	}
}

func TestADesyncIsTracedToItsFrameAndField(t *testing.T) {
	for _, frame := range []int{1, 407, 500} { // the first, one past the history's length, and the last
		play(t, continent, func(s *scene) {
			b := robot(t, 2, 500)
			b.Step = planted(uint32(frame))
			host, guest, hostErr, guestErr := s.runBoth(s.Context(), robot(t, 1, 500), b)
			wantDesync(t, host, frame, "fighter[1].meter")
			wantDesync(t, guest, frame, "fighter[1].meter")
			ours, theirs := host.results[0].Desync, guest.results[0].Desync
			if !errors.Is(hostErr, ours) || !errors.Is(guestErr, theirs) || t.Failed() || ours.Fields[0].A != theirs.Fields[0].B {
				t.Fatalf("the host has %v %v, and the guest %v %v", hostErr, ours.Fields, guestErr, theirs.Fields)
			}
			wantRecorded(t, host.Match().Result())
			for _, folder := range []string{ours.Folder, theirs.Folder} {
				text, err := os.ReadFile(filepath.Join(folder, "report.txt"))
				if err != nil || !strings.Contains(string(text), "fighter[1].meter") || strings.Contains(string(text), "\x1b") {
					t.Errorf("the saved report: %v\n%s", err, text)
				}
				sound, errSound := replay.Open(filepath.Join(folder, "player1.bsr"))
				faulty, errFaulty := replay.Open(filepath.Join(folder, "player2.bsr"))
				if err := errors.Join(errSound, errFaulty); err != nil {
					t.Fatal(err)
				}
				if d := faulty.Verify(); sound.Verify() != nil || d == nil || d.Frame != frame {
					t.Errorf("the saved replays do not show that player 2 went wrong at frame %d", frame)
				}
			}
		})
	}
}

func TestADesyncThatHealsIsFoundAndTheyCanPlayAgain(t *testing.T) {
	play(t, continent, func(s *scene) {
		faulty := true
		blip := func(rules *sim.Rules, s *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
			if faulty && s.Frame == 31 {
				s.Fighters[0].Meter--
			}
			sim.Step(rules, s, inputs, scratch)
			if faulty && s.Frame == 31 {
				s.Fighters[0].Meter++
			}
		}
		host, guest := s.duel(Options{Options: match.Options{Frames: 90, Step: blip}}, Options{})
		fight := func() {
			host.SetReady(true)
			guest.SetReady(true)
			s.reach(party.Playing, host, guest)
			s.reach(party.Finished, host, guest)
		}
		fight()
		wantDesync(t, host, 31, "fighter[0].meter")
		wantDesync(t, guest, 31, "fighter[0].meter")
		faulty = false
		fight()
		wantAgreed(t, host, guest)
	})
}

func TestEveryoneInAMeshLearnsOfADesync(t *testing.T) {
	play(t, continent, func(s *scene) {
		all := s.crowd(3, 0)
		all[2].game.options.Step = planted(100)
		s.until("the reports", time.Minute, func() bool { return len(all[0].results)*len(all[1].results)*len(all[2].results) > 0 })
		for _, p := range all {
			wantDesync(t, p, 100, "fighter[1].meter")
		}
	})
}

func TestADesyncIsReportedThoughThePeerGoes(t *testing.T) {
	for how, remove := range departures {
		t.Run(how, func(t *testing.T) {
			play(t, clean, func(s *scene) {
				b := robot(t, 2, 0)
				b.Step = planted(50)
				host, guest := s.duel(robot(t, 1, 0), b)
				s.until("the desync", time.Minute, func() bool { return strings.Contains(fmt.Sprint(host.Log()), "out of sync") })
				remove(guest)
				s.until("the report", 16*time.Second, host.over)
				d := host.Match().Result().Desync
				if d == nil || d.Frame < 50 || d.Frame > 70 || d.Fields == nil || d.Folder == "" {
					t.Fatalf("got %#v", d)
				}
				wantRecorded(t, host.Match().Result())
			})
		})
	}
}
