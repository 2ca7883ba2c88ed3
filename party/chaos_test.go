package party

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

var seeds = flag.Int("seeds", 60, "how many rooms TestChaos plays")

// TestChaos has people drop in, leave, crash and fall silent at any moment. Nobody may
// confirm another's frame differently and, once it stops, all who are left play together.
func TestChaos(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { chaos(t, seed) })
	}
}

func chaos(t *testing.T, seed uint64) {
	const timeout = 4 * time.Second
	s := newScene(t, seed, []int32{endless, endless, 200, 900}[seed%4])
	upTo := func(limits ...time.Duration) time.Duration {
		return time.Duration(s.random.Int64N(int64(limits[s.random.IntN(len(limits))]))).Round(time.Millisecond)
	}
	if seed%3 == 0 {
		server := s.world.NewMachine("server")
		server.Start().Serve(world.ServerConfig{})
		s.server = server.URL()
	}
	c := config{Seats: 2 + s.random.IntN(7), MinPlayers: 1, Local: 1 + s.random.IntN(2)}
	c.Net.Timeout = timeout
	host := s.host(c)
	invite := host.Invite()
	arrive := func(spectate bool) *person {
		c.Local, c.Net.Spectate = 1+s.random.IntN(3)/2, spectate
		p := s.enter(invite, c)
		p.machine.Latency, p.machine.Loss = upTo(10*time.Millisecond, 80*time.Millisecond), []int{0, 0, 5}[s.random.IntN(3)]
		s.notef("P%d comes with %d (watching: %v)", p.id, c.Local, spectate)
		return p
	}
	for range 3 + s.random.IntN(14) {
		s.wait(upTo(50*time.Millisecond, time.Second, 3*time.Second, 3*time.Second))
		p, span := s.people[s.random.IntN(len(s.people))], upTo(time.Second, timeout/2, 2*timeout)
		switch choice := s.random.IntN(8); {
		case choice < 3 || !p.here():
			arrive(s.random.IntN(5) == 0)
		case choice == 3 && p != host:
			p.leave()
		case choice < 6:
			p.crash(span)
		case choice == 6:
			s.notef("P%d is offline for %v", p.id, span)
			p.machine.Offline++
			s.world.After(span, func() { p.machine.Offline-- })
		default:
			s.notef("P%d freezes for %v", p.id, span)
			p.process.Freeze(span)
		}
	}
	s.wait(2*timeout + 35*time.Second)
	s.notef("Nothing more goes wrong.")
	for _, p := range s.people {
		if slices.ContainsFunc(p.results, func(r Result) bool { return errors.Is(r.Err, ErrDesync) }) {
			t.Errorf("P%d had a desync", p.id)
		}
	}
	// Guests play on without a host who has gone, and nobody can join them.
	room := slices.DeleteFunc(slices.Clone(s.people), func(p *person) bool {
		return !p.here() || p != host && !slices.ContainsFunc(host.runner.Party().Members(), func(m protocol.Member) bool { return m.Name == p.config.PlayerName })
	})
	if !host.here() {
		return
	}
	s.together(time.Minute, room...)
	for _, p := range s.people {
		if p.here() && !slices.Contains(room, p) && (p.Phase() != Playing || s.length != endless) {
			t.Errorf("P%d is %v, and the host does not know of them", p.id, p.Phase())
		}
	}
}
