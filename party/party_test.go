package party

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/rollback"
)

const endless = -1

var watching = config{Net: netp2p.Config{Spectate: true}}

func TestAnEveningOfCoOp(t *testing.T) {
	s := newScene(t, 1, 60*60)
	host := s.host(config{Seats: 8, MinPlayers: 4, Local: 2})
	couch := s.enter(host.Invite(), config{Local: 2})
	s.together(5*time.Second, host, couch)
	s.wait(10 * time.Second)

	before := host.Stats().StalledTicks
	late, fan := s.enter(host.Invite(), config{Local: 3}), s.enter(host.Invite(), watching)
	s.together(5*time.Second, host, couch, late, fan)
	if stalled := host.Stats().StalledTicks - before; stalled != 0 {
		t.Errorf("dropping in stalled the host for %d ticks", stalled)
	}
	if seats := fan.Seats(); seats[5].Name != "P3 2" || seats[7].Taken {
		t.Errorf("the spectator has the seats as %+v", seats)
	}

	everyone := []*person{host, couch, late, fan}
	for _, p := range everyone[:3] {
		p.crash(2 * time.Second)
		s.wait(2100 * time.Millisecond)
		s.together(5*time.Second, everyone...)
	}
	s.until("the rematch", time.Minute, func() bool { return len(fan.results) > 0 })
	s.together(5*time.Second, everyone...)
	for _, p := range everyone {
		if want := (Result{Match: 1, Frame: 3600, Checksum: host.results[0].Checksum}); !slices.Equal(p.results, []Result{want}) {
			t.Errorf("P%d has the results %+v", p.id, p.results)
		}
	}
}

func TestOneAloneIsJoinedLeftAndJoinedAgain(t *testing.T) {
	s := newScene(t, 2, endless)
	host := s.host(config{MinPlayers: 1})
	for range 3 {
		s.together(time.Second, host)
		guest := s.enter(host.Invite(), config{})
		s.together(5*time.Second, host, guest)
		guest.leave()
		s.wait(time.Second)
		if len(guest.results) != 1 || !errors.Is(guest.results[0].Err, ErrLeft) || guest.Err() != nil {
			t.Errorf("the guest left with %+v and %v", guest.results, guest.Err())
		}
	}
	if len(host.results) != 0 {
		t.Errorf("the host's match ended: %+v", host.results)
	}
}

func TestWithoutMinPlayersAMatchNeedsEverySeat(t *testing.T) {
	s := newScene(t, 3, endless)
	host := s.host(config{Seats: 3})
	first := s.enter(host.Invite(), config{})
	tooMany := s.enter(host.Invite(), config{Local: 3})
	s.wait(5 * time.Second)
	if err := tooMany.Err(); host.Phase() != Waiting || host.State() != nil || err == nil || !strings.Contains(err.Error(), "too few free seats") {
		t.Fatalf("the host is %v, and three who came were told %v", host.Phase(), err)
	}
	second := s.enter(host.Invite(), config{})
	s.together(5*time.Second, host, first, second)
	first.leave()
	second.leave()
	s.wait(time.Second)
	if len(host.results) != 1 || host.results[0].Err == nil || host.Phase() != Waiting {
		t.Errorf("left alone, the host is %v with %+v", host.Phase(), host.results)
	}
}

func TestPicksReachTheFirstState(t *testing.T) {
	s := newScene(t, 4, endless)
	host := s.host(config{Seats: 3})
	guest := s.enter(host.Invite(), config{Local: 2})
	guest.idle = true
	s.until("the picks", 5*time.Second, func() bool { return guest.Phase() == Choosing })
	guest.SetPick(0, 7)
	guest.SetPick(1, 65535)
	s.wait(time.Second)
	if seats := host.Seats(); seats[2] != (Seat{Taken: true, Name: "P2 2", Local: -1, Pick: 65535}) || !seats[0].Ready {
		t.Errorf("the host has the seats as %+v", seats)
	}
	guest.idle = false
	s.together(time.Second, host, guest)
	if picks := host.State().Picks; picks != [8]uint16{0, 7, 65535} {
		t.Errorf("the picks are %v", picks)
	}
}

func TestADesyncIsPlacedExactlyAndLeavesItsEvidence(t *testing.T) {
	s := newScene(t, 5, endless)
	host := s.host(config{Seats: 3, MinPlayers: 2, RecordDir: t.TempDir()})
	guest := s.enter(host.Invite(), config{})
	s.together(5*time.Second, host, guest)
	late := s.enter(host.Invite(), config{RecordDir: t.TempDir()})
	guest.game.wrong = 900
	s.until("the desync", 30*time.Second, func() bool { return len(host.results) > 0 && len(guest.results) > 0 && len(late.results) > 0 })
	for _, p := range s.people {
		if r := p.results[0]; !errors.Is(r.Err, ErrDesync) || !strings.HasSuffix(r.Err.Error(), "from frame 900, in Mix") || !strings.Contains(r.Report, "Mix") {
			t.Errorf("P%d is told %+v", p.id, r)
		}
	}
	for file, wrong := range map[string]bool{
		host.results[0].Recording: false, late.results[0].Recording: false,
		filepath.Join(late.results[0].Folder, "player2.bsr"): true, filepath.Join(host.results[0].Folder, "player3.bsr"): false,
	} {
		r, err := record.Open(file)
		if err != nil {
			t.Fatal(err)
		}
		if d, err := record.Verify(r, new(tallyGame), nil); err != nil || (d != nil) != wrong || wrong && d.FieldsFrame != 900 || r.Last() < 900 {
			t.Errorf("%s ends at frame %d, and verifies as %v, %v", file, r.Last(), d, err)
		}
	}
	if _, err := os.Stat(filepath.Join(host.results[0].Folder, "inspector.html")); err != nil {
		t.Error(err)
	}
}

func TestASilentPlayerIsCountedDown(t *testing.T) {
	s := newScene(t, 6, endless)
	host := s.host(config{MinPlayers: 2, Net: netp2p.Config{Timeout: 5 * time.Second}})
	guest := s.enter(host.Invite(), config{})
	s.together(5*time.Second, host, guest)
	guest.process.LosePower()
	s.wait(2 * time.Second)
	if stats := host.Stats(); stats.Awaited != 1 || (stats.Countdown-3*time.Second).Abs() > 100*time.Millisecond {
		t.Errorf("the host waits %v for seat %d", stats.Countdown, stats.Awaited)
	}
	s.together(3500*time.Millisecond, host)
}

func TestLagIsFeltAtBothEnds(t *testing.T) {
	s := newScene(t, 7, endless)
	host := s.host(config{Delay: new(0)})
	guest := s.enter(host.Invite(), config{Delay: new(0), Lag: Lag{RoundTrip: 100 * time.Millisecond, Loss: 0.1}})
	s.together(5*time.Second, host, guest)
	s.wait(10 * time.Second)
	for _, p := range s.people {
		if stats := p.Stats(); (stats.RTT-180*time.Millisecond).Abs() > 20*time.Millisecond || stats.MaxRollback < 5 {
			t.Errorf("on a link of 80 ms, P%d has %+v", p.id, stats)
		}
	}
	guest = s.enter(s.host(config{}).Invite(), config{Lag: Lag{Loss: 1}})
	s.wait(5 * time.Second)
	if guest.Phase() != Playing || guest.State().Frame != 0 {
		t.Errorf("with every packet lost, the guest is %v", guest.Phase())
	}
}

func TestTheOlderVersionIsToldToUpdate(t *testing.T) {
	s := newScene(t, 8, endless)
	guest := s.enter(s.host(config{Version: 2}).Invite(), config{Version: 1})
	s.wait(2 * time.Second)
	if err := guest.Err(); err == nil || !strings.Contains(err.Error(), "newer version of tally") {
		t.Errorf("got %v", err)
	}
}

func TestAHostPlaysThoughItAsksToSpectate(t *testing.T) {
	s := newScene(t, 9, endless)
	host := s.host(watching)
	s.enter(host.Invite(), config{})
	s.until("the match", 5*time.Second, func() bool { return host.Phase() == Playing })
	s.wait(time.Second)
	if !host.Update(s.world.Now().Add(2*rollback.DefaultFrameTime), press{}) {
		t.Error("the host is told that no frame took its input")
	}
}

func TestChooseAgainGoesBackToThePicks(t *testing.T) {
	s := newScene(t, 10, 60)
	host := s.host(config{})
	guest := s.enter(host.Invite(), config{})
	s.together(5*time.Second, host, guest)
	host.idle, guest.idle = true, true
	s.until("the end", 5*time.Second, func() bool { return host.Phase() == Finished && guest.Phase() == Finished })
	guest.ChooseAgain()
	s.wait(time.Second)
	if host.Phase() != Finished || guest.Phase() != Choosing {
		t.Fatalf("the host is %v, and the guest %v", host.Phase(), guest.Phase())
	}
	host.idle = false
	s.until("the host to follow", time.Second, func() bool { return host.Phase() == Choosing })
	guest.SetPick(0, 7)
	guest.idle = false
	s.together(5*time.Second, host, guest)
	if picks := host.State().Picks; picks != [8]uint16{0, 7} {
		t.Errorf("the picks are %v", picks)
	}
}

func TestAResultSaysWhyItHasNoRecording(t *testing.T) {
	file := filepath.Join(t.TempDir(), "not a folder")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := newScene(t, 11, 60)
	host := s.host(config{RecordDir: file})
	guest := s.enter(host.Invite(), config{RecordDir: t.TempDir()})
	s.until("the results", 10*time.Second, func() bool { return len(host.results) > 0 && len(guest.results) > 0 })
	if r := host.results[0]; r.Err != nil || r.Recording != "" || r.RecordErr == nil || !strings.Contains(r.RecordErr.Error(), file) {
		t.Errorf("with nowhere to record, the result is %+v", r)
	}
	if r := guest.results[0]; r.Recording == "" || r.RecordErr != nil {
		t.Errorf("with a folder, the result is %+v", r)
	}
}

func TestABadConfigEndsThePartyAndSaysWhy(t *testing.T) {
	for want, c := range map[string]config{
		"no Name":         {},
		"Seats is 9":      {Name: "x", Seats: 9},
		"MinPlayers is 3": {Name: "x", MinPlayers: 3},
		"only 2 Seats":    {Name: "x", Local: 3},
		"Local is -1":     {Name: "x", Local: -1},
		"Delay is 17":     {Name: "x", Delay: new(17)},
		"Lag.Loss is 5":   {Name: "x", Lag: Lag{Loss: 5}},
		"not be negative": {Name: "x", FrameTime: -1},
		"cannot referee":  {Name: "x", Net: netp2p.Config{Refereed: true}},
	} {
		p := Host(context.Background(), new(tallyGame), c)
		p.Update(time.Now())
		if err := p.Err(); p.Phase() != Ended || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		p.Close()
	}
}

// analogue is a game whose input cannot be one.
type analogue struct{ *tallyGame }

func (analogue) Step(*tally, []float32, int, rollback.Pass) {}

func TestATypeThatCannotBeAnInputEndsThePartyAndSaysWhy(t *testing.T) {
	p := Host(t.Context(), analogue{new(tallyGame)}, Config[tally, float32]{Name: "x"})
	defer p.Close()
	if err := p.Err(); p.Phase() != Ended || err == nil || !strings.Contains(err.Error(), "float32 cannot be an input") {
		t.Errorf("the party is %v, with %v", p.Phase(), err)
	}
}

func FuzzPast(f *testing.F) {
	m := &match[tally, press]{contract: &contract[tally, press]{Game: new(tallyGame)}}
	f.Add(m.Encode([]byte{9: 1, 0: 5, 11: 0}, &tally{Frame: 5}))
	f.Fuzz(func(t *testing.T, past []byte) {
		given := 0
		if err := m.Replay(past, func(confirmed) { given++ }); given > 1 || given == 1 && err != nil {
			t.Errorf("%d frames came with %v", given, err)
		}
	})
}
