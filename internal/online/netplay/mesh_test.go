//go:build !js

package netplay

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// robots makes bots, by seed, that give up on a silent player after timeout.
func robots(t *testing.T, frames int, timeout time.Duration) func(seed uint64) Options {
	return func(seed uint64) Options {
		o := robot(t, seed, frames)
		o.Timeout = timeout
		return o
	}
}

func TestAGuestWhomOnlyTheHostHasLostCanStillReconnect(t *testing.T) {
	play(t, clean, func(s *scene) {
		server, url := s.serve()
		options := robots(t, 700, 8*time.Second)
		s.webRTCOnly = true
		// These two need the relay, and each reaches the third directly.
		host := s.addOn(s.internet.Machine(virtualnet.Symmetric, clean), options(0), func(p *player, o Options) *Party {
			return Host(p.machine.Context(s.Context()), o, Room{Server: url, Seats: 3, Format: match.Format{Mode: sim.ModeArena}})
		})
		s.reach(party.Waiting, host)
		guest := s.addOn(s.internet.Machine(virtualnet.Symmetric, clean), options(1), func(p *player, o Options) *Party {
			return Join(p.machine.Context(s.Context()), o, host.Invite())
		})
		s.join(options(2), host.Invite())
		s.reachFrame(30, host)
		server.SetLine(virtualnet.Line{Loss: 1})
		s.reachFrame(600, host)
		if host.network.links[guest.Slot()].Err() == nil {
			s.Fatal("the host's link to the guest is still up")
		}
		guest.machine.Move()
		s.playOver(time.Minute, s.players...)
		if r := wantRecorded(t, wantAgreed(t, s.players...)); r.Last() != 700 || slices.Contains(r.Inputs(700), sim.Gone) {
			t.Errorf("it ended at frame %d on %v", r.Last(), r.Inputs(r.Last()))
		}
	})
}

func (s *scene) crowd(seats, frames int) []*player {
	options := robots(s.T, frames, 5*time.Second)
	host := s.host(options(0), seats)
	for seed := 1; seed < seats; seed++ {
		s.join(options(uint64(seed)), host.Invite())
	}
	return s.players
}

func TestFourPlayInAMeshAndRematch(t *testing.T) {
	play(t, continent, func(s *scene) {
		all := s.crowd(4, 200)
		for range 2 {
			s.reach(party.Playing, all...)
			s.reach(party.Finished, all...)
			if r := wantRecorded(s.T, wantAgreed(s.T, all...)); len(r.Setup.Players) != 4 || r.Last() != 200 {
				s.Errorf("%d played %d frames", len(r.Setup.Players), r.Last())
			}
		}
	})
}

func TestAMeshPlaysOnWithoutOne(t *testing.T) {
	for name, remove := range departures {
		for _, gone := range []int{0, 2} {
			t.Run(name, func(t *testing.T) {
				play(t, clean, func(s *scene) {
					all := s.crowd(3, 250)
					s.reachFrame(100, all[0])
					slot := all[gone].Slot()
					remove(all[gone])
					rest := []*player{all[1], all[2-gone]}
					s.playOver(15*time.Second, rest...)
					r := wantRecorded(s.T, wantAgreed(s.T, rest...))
					if r.Last() != 250 || r.Inputs(250)[all[gone].Slot()] != sim.Gone {
						s.Errorf("it ended at frame %d on %v", r.Last(), r.Inputs(r.Last()))
					}
					// The room closes with its host, and outlives a guest.
					for _, p := range rest {
						if gone == 0 {
							s.wantFailure(p, time.Second, "the host")
						} else {
							s.wantNews(p, time.Second, fmt.Sprint("player ", slot+1))
						}
					}
				})
			})
		}
	}
}

func TestAMeshPlaysOnWithoutOneLink(t *testing.T) {
	play(t, clean, func(s *scene) {
		// The two guests can reach each other only through the server's relay.
		server, url := s.serve()
		options := robots(t, 400, 3*time.Second)
		host := s.hostRoom(options(0), Room{Server: url, Seats: 3, Format: match.Format{Mode: sim.ModeArena}})
		for seed := range uint64(2) {
			s.addOn(s.internet.Machine(virtualnet.Symmetric, clean), options(seed+1), func(p *player, o Options) *Party {
				return Join(p.machine.Context(s.Context()), o, host.Invite())
			})
		}
		s.reachFrame(30, host)
		server.Crash()
		s.reachFrame(380, host)
		if one := s.players[1]; one.network.links[3-one.Slot()].Err() == nil {
			s.Fatal("the guests' link is still up")
		}
		s.playOver(time.Minute, s.players...)
		if r := wantRecorded(t, wantAgreed(t, s.players...)); r.Last() != 400 || slices.Contains(r.Inputs(400), sim.Gone) {
			t.Errorf("it ended at frame %d on %v", r.Last(), r.Inputs(r.Last()))
		}
	})
}
