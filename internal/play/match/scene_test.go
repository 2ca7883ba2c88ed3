//go:build !js

package match

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/signaling"
)

var (
	lan       = virtualnet.Line{Delay: time.Millisecond}
	clean     = virtualnet.Line{Delay: 45 * time.Millisecond}
	continent = virtualnet.Line{Delay: 45 * time.Millisecond, Loss: 0.02}
	builtin   = content.Builtin()
)

// scene is some players on real pion over a simulated internet. Time is virtual,
// so no duration depends on the machine's load, and a goroutine that outlives
// the scene fails the test.
type scene struct {
	*testing.T
	internet *virtualnet.Internet
	line     virtualnet.Line
	players  []*player
}

// player is a party, driven as a window drives it.
type player struct {
	*Party
	machine *virtualnet.Machine
	input   sim.Input
	frozen  bool // its loop has stopped
	loading bool // it polls, but does not tick
	results []Result
}

func play(t *testing.T, line virtualnet.Line, script func(*scene)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		script(&scene{T: t, internet: virtualnet.New(t), line: line})
	})
}

func (s *scene) add(options Options, open func(*player, Options) *Party) *player {
	return s.addOn(s.internet.Machine(virtualnet.Public, s.line), options, open)
}

func (s *scene) addOn(machine *virtualnet.Machine, options Options, open func(*player, Options) *Party) *player {
	p := &player{machine: machine}
	if options.Rules == nil {
		options.Rules = builtin
	}
	options.OnResult = func(r Result) { p.results = append(p.results, r) }
	p.Party = open(p, options)
	s.players = append(s.players, p)
	s.Cleanup(func() { <-p.Close() })
	return p
}

func (s *scene) host(options Options, seats int) *player {
	s.Helper()
	room := Room{Code: "TEST", Seats: seats}
	if seats > 2 {
		room.Format.Mode = sim.ModeArena
	}
	return s.hostRoom(options, room)
}

func (s *scene) hostRoom(options Options, room Room) *player {
	s.Helper()
	p := s.add(options, func(p *player, o Options) *Party {
		return Host(p.machine.Context(s.Context()), o, room)
	})
	s.reach(Waiting, p)
	return p
}

func (s *scene) join(options Options, invite string) *player {
	return s.add(options, func(p *player, o Options) *Party { return Join(p.machine.Context(s.Context()), o, invite) })
}

// duel returns two players who have been introduced.
func (s *scene) duel(a, b Options) (host, guest *player) {
	s.Helper()
	host = s.host(a, 2)
	guest = s.join(b, host.Invite())
	s.until("the handshake", 10*time.Second, func() bool { return host.Phase() >= Selecting && guest.Phase() >= Selecting })
	return host, guest
}

func (s *scene) tick() {
	for _, p := range s.players {
		if p.frozen {
			continue
		}
		p.Poll(time.Now())
		if m := p.Match(); m != nil && !p.loading {
			m.Tick(time.Now(), []sim.Input{p.input})
		}
	}
	time.Sleep(Frame)
}

func (s *scene) wait(d time.Duration) {
	for range d / Frame {
		s.tick()
	}
}

func (s *scene) until(what string, limit time.Duration, done func() bool) {
	s.Helper()
	for start := time.Now(); !done(); s.tick() {
		if time.Since(start) > limit {
			for i, p := range s.players {
				s.Logf("player %d is %v, with error %v and log %v", i, p.Phase(), p.Err(), p.Log().Lines())
			}
			s.Fatalf("waited %v for %s", limit, what)
		}
	}
}

func (s *scene) reach(phase Phase, players ...*player) {
	s.Helper()
	s.reachWithin(5*time.Minute, phase, players...)
}

func (s *scene) reachWithin(limit time.Duration, phase Phase, players ...*player) {
	s.Helper()
	s.until(phase.String(), limit, func() bool {
		return !slices.ContainsFunc(players, func(p *player) bool { return p.Phase() != phase })
	})
}

func (s *scene) reachFrame(frame uint32, p *player) {
	s.Helper()
	s.until("a frame", time.Minute, func() bool { return p.Match() != nil && p.Match().Confirmed().Frame >= frame })
}

// wantFailure waits for a party to end with one sentence of the network's.
func (s *scene) wantFailure(p *player, limit time.Duration, words string) {
	s.Helper()
	s.reachWithin(limit, Ended, p)
	wantSentence(s.T, p.Err(), words)
}

func wantSentence(t *testing.T, err error, words string) {
	t.Helper()
	if _, ok := errors.AsType[*NetworkError](err); !ok || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %T %q, want a line from the network with %q", err, err, words)
	}
}

// wantRecorded checks that a result's file is a whole and true record of it.
func wantRecorded(t *testing.T, result Result) *replay.Replay {
	t.Helper()
	r, err := replay.Open(result.Recording)
	if err != nil || result.RecordingErr != nil {
		t.Fatalf("the recording: %v, %v", err, result.RecordingErr)
	}
	if sum := report.Checksum(r.Checksum(r.Last())); !r.Complete || r.Last() != result.Frames || sum != result.Checksum {
		t.Errorf("the recording (complete: %v) ends on %d %s, and the result on %d %s", r.Complete, r.Last(), sum, result.Frames, result.Checksum)
	}
	if d := r.Verify(); d != nil {
		t.Errorf("the recording fails to verify at frame %d", d.Frame)
	}
	return r
}

func wantAgreed(t *testing.T, players ...*player) Result {
	t.Helper()
	first := players[0].Match().Result()
	for _, p := range players {
		r := p.Match().Result()
		if !p.Match().Over() || p.Match().Err() != nil || r.Frames != first.Frames || r.Checksum != first.Checksum {
			t.Fatalf("slot %d ended on %d %s with error %v, and the first on %d %s", p.Slot(), r.Frames, r.Checksum, p.Match().Err(), first.Frames, first.Checksum)
		}
	}
	return first
}

// robot is the options of a bot that records its matches.
func robot(t *testing.T, seed uint64, frames int) Options {
	return Options{Bot: &Bot{Seed: seed, Level: bot.Normal}, Frames: frames, Recordings: RecordIn(t.TempDir())}
}

// edited returns the built-in rules with a change to their fighters or stages.
func edited(change func(*sim.Rules)) *sim.Rules {
	rules := *builtin
	rules.Characters, rules.Stages = slices.Clone(rules.Characters), slices.Clone(rules.Stages)
	change(&rules)
	return &rules
}

func isBadInput(err error) bool {
	_, network := errors.AsType[*NetworkError](err)
	return err != nil && !network
}

// runBoth plays two headless parties, each on its own clock as two programs would.
func (s *scene) runBoth(guestCtx context.Context, a, b Options) (host, guest *player, hostErr, guestErr error) {
	host = s.host(a, 2)
	guest = s.join(b, host.Invite())
	var running sync.WaitGroup
	running.Go(func() { hostErr = host.RunOne(s.Context()) })
	running.Go(func() { guestErr = guest.RunOne(guestCtx) })
	running.Wait()
	return host, guest, hostErr, guestErr
}

// runAll is runBoth for everyone in the scene.
func (s *scene) runAll() []error {
	errs := make([]error, len(s.players))
	var running sync.WaitGroup
	for i, p := range s.players {
		running.Go(func() { errs[i] = p.RunOne(s.Context()) })
	}
	running.Wait()
	return errs
}

// serve starts a room server on a machine of its own.
func (s *scene) serve() (machine *virtualnet.Machine, url string) {
	machine = s.internet.Machine(virtualnet.Public, lan)
	server, err := signaling.Listen(machine.Context(s.Context()), ":7777", signaling.Config{})
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = server.Close() })
	return machine, server.URL()
}

func (s *scene) seated(p *player) {
	s.until("a seat", time.Minute, func() bool { return p.Phase() != Connecting })
}

// lineOf returns one direction of a named link.
func lineOf(t *testing.T, name string) virtualnet.Line {
	link, ok := lossylink.Named(name)
	if !ok {
		t.Fatalf("there is no link %q", name)
	}
	return virtualnet.Line{Delay: link.Latency, Jitter: link.Jitter, Loss: float64(link.Loss) / float64(lossylink.Certain)}
}
