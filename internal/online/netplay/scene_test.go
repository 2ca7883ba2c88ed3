//go:build !js

package netplay

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/internal/testkit/matchtest"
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
	webRTCOnly bool // for the players who are added next
	*testing.T
	internet *virtualnet.Internet
	line     virtualnet.Line
	players  []*player
}

// player is a party, driven as a window drives it.
type player struct {
	*Party
	machine *virtualnet.Machine
	clock   frameloop.Accumulator
	input   sim.Input
	frozen  bool // its loop has stopped
	loading bool // it polls, but does not tick
	results []match.Result
	notices []party.Notice
	options Options // as they were given
	hosted  *Room
	network *spyNetwork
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
	if options.Rules == nil {
		options.Rules = builtin
	}
	ctx := machine.Context(s.Context())
	if s.webRTCOnly {
		ctx = routes.WebRTCOnly(ctx)
	}
	p := &player{machine: machine, options: options, network: &spyNetwork{Network: runner.Internet(ctx)}}
	options.World.Network = p.network
	options.OnResult = func(r match.Result) { p.results = append(p.results, r) }
	p.Party = open(p, options)
	s.players = append(s.players, p)
	s.Cleanup(p.CloseAndWait)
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
		p.hosted = &room
		return Host(p.machine.Context(s.Context()), o, room)
	})
	s.reach(party.Waiting, p)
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
	s.until("the handshake", 10*time.Second, func() bool { return host.Phase() >= party.Selecting && guest.Phase() >= party.Selecting })
	return host, guest
}

func (s *scene) tick() {
	for _, p := range s.players {
		if p.frozen {
			continue
		}
		p.Poll(time.Now())
		if m := p.Match(); m != nil && !p.loading {
			for range p.clock.Advance(match.Frame, m.Pace()) {
				m.Tick(time.Now(), []sim.Input{p.input})
			}
		}
		for _, notice := range p.Notices() {
			if notice.Kind != party.Progress && notice.Kind != party.Detail {
				p.notices = append(p.notices, notice)
			}
		}
	}
	time.Sleep(match.Frame)
}

func (s *scene) wait(d time.Duration) {
	for range d / match.Frame {
		s.tick()
	}
}

func (s *scene) until(what string, limit time.Duration, done func() bool) {
	s.Helper()
	for start := time.Now(); !done(); s.tick() {
		if time.Since(start) > limit {
			for i, p := range s.players {
				s.Logf("player %d is %v, with error %v and log %v", i, p.Phase(), p.Err(), p.Log())
			}
			s.Fatalf("waited %v for %s", limit, what)
		}
	}
}

func (s *scene) reach(phase party.Phase, players ...*player) {
	s.Helper()
	s.reachWithin(5*time.Minute, phase, players...)
}

func (s *scene) reachWithin(limit time.Duration, phase party.Phase, players ...*player) {
	s.Helper()
	s.until(phase.String(), limit, func() bool {
		return !slices.ContainsFunc(players, func(p *player) bool { return p.Phase() != phase || p.awaitsFiles() })
	})
}

// awaitsFiles reports whether a match has ended, and its result is yet to be given.
func (p *player) awaitsFiles() bool {
	return p.Match() != nil && p.Match().Over() && len(p.game.unreported) > 0
}

// over reports whether the latest match has ended, and given its result.
func (p *player) over() bool { return p.Match() != nil && p.Match().Over() && !p.awaitsFiles() }

// playOver waits for each player's latest match to be over.
func (s *scene) playOver(limit time.Duration, players ...*player) {
	s.Helper()
	s.until("the end", limit, func() bool { return !slices.ContainsFunc(players, func(p *player) bool { return !p.over() }) })
}

// wantNews waits for a party to be told, in a sentence with some words, why its room waits on.
func (s *scene) wantNews(p *player, limit time.Duration, words string) {
	s.Helper()
	s.until(words, limit, func() bool {
		return p.News() != nil && strings.Contains(p.News().Error(), words) && p.Phase() != party.Playing && !p.awaitsFiles()
	})
	if p.Phase() == party.Ended || p.Full() {
		s.Errorf("after %q the party is %v, and full: %v", p.News(), p.Phase(), p.Full())
	}
}

func (s *scene) reachFrame(frame uint32, p *player) {
	s.Helper()
	s.until("a frame", time.Minute, func() bool { return p.Match() != nil && p.Match().Confirmed().Frame >= frame })
}

// wantFailure waits for a party to end with one sentence of the network's.
func (s *scene) wantFailure(p *player, limit time.Duration, words string) {
	s.Helper()
	s.reachWithin(limit, party.Ended, p)
	wantSentence(s.T, p.Err(), words)
}

func wantSentence(t *testing.T, err error, words string) {
	t.Helper()
	if _, ok := errors.AsType[*failure.Failure](err); !ok || isBadInput(err) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %T %q, want a line from the network with %q", err, err, words)
	}
}

var wantRecorded = matchtest.WantRecorded

func wantAgreed(t *testing.T, players ...*player) match.Result {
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
	return Options{Options: match.Options{Frames: frames, Recordings: recorder.In(t.TempDir())}, Bot: &match.Bot{Seed: seed, Level: bot.Normal}}
}

// edited returns the built-in rules with a change to their fighters or stages.
func edited(change func(*sim.Rules)) *sim.Rules {
	rules := *builtin
	rules.Characters, rules.Stages = slices.Clone(rules.Characters), slices.Clone(rules.Stages)
	change(&rules)
	return &rules
}

func isBadInput(err error) bool {
	return err != nil && failure.Of(err).Cause == failure.BadInput
}

// runBoth plays two headless parties, each on its own clock as two programs would.
func (s *scene) runBoth(guestCtx context.Context, a, b Options) (host, guest *player, hostErr, guestErr error) {
	host = s.host(a, 2)
	guest = s.join(b, host.Invite())
	var running sync.WaitGroup
	running.Go(func() { hostErr = host.Run(s.Context()) })
	running.Go(func() { guestErr = guest.Run(guestCtx) })
	running.Wait()
	return host, guest, hostErr, guestErr
}

// runAll is runBoth for everyone in the scene.
func (s *scene) runAll() []error {
	errs := make([]error, len(s.players))
	var running sync.WaitGroup
	for i, p := range s.players {
		running.Go(func() { errs[i] = p.Run(s.Context()) })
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
	s.until("a seat", time.Minute, func() bool { return p.Phase() != party.Connecting })
}

// lineOf returns one direction of a named link.
func lineOf(t *testing.T, name string) virtualnet.Line {
	link, ok := lossylink.Named(name)
	if !ok {
		t.Fatalf("there is no link %q", name)
	}
	return virtualnet.Line{Delay: link.Latency, Jitter: link.Jitter, Loss: float64(link.Loss) / float64(lossylink.Certain)}
}
