//go:build !js

package netplay

import (
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func (s *scene) spectate(host *player) *player {
	return s.join(Options{Options: match.Options{Recordings: recorder.In(s.TempDir())}, Spectate: true, Timeout: host.options.Timeout}, host.Invite())
}

func TestSpectatorsComeEarlyOrLateAndStayForTheRematch(t *testing.T) {
	play(t, continent, func(s *scene) {
		a := robot(t, 1, 400)
		a.Name = "Ann"
		host := s.host(a, 2)
		early := s.spectate(host)
		s.wait(20 * time.Second) // longer than any time-out
		guest := s.join(robot(t, 2, 0), host.Invite())
		s.reachFrame(100, host)
		late := s.spectate(host)
		all := []*player{host, guest, early, late}
		s.reach(party.Playing, all...)
		if late.SetReady(true); host.Watchers() != 2 || !late.Spectating() || late.Seat(0).Name != "Ann" || late.Match().Local() != 0 {
			t.Errorf("the host has %d watchers, and one sees %+v", host.Watchers(), late.Seat(0))
		}
		s.reach(party.Finished, all...)
		wantAgreed(t, all...)
		if first, second := wantRecorded(t, early.results[0]).First(), wantRecorded(t, late.results[0]).First(); first != 0 || second < 100 {
			t.Errorf("their recordings start at %d and %d", first, second)
		}
		s.reach(party.Playing, all...)
		s.reach(party.Finished, all...)
		wantAgreed(t, all...)
		wantRecorded(t, late.results[1])
	})
}

func TestAHeadlessSpectatorSeesTheEndThoughTheHostLeavesAtOnce(t *testing.T) {
	play(t, continent, func(s *scene) {
		host := s.host(robot(t, 1, 200), 2)
		s.spectate(host)
		s.join(robot(t, 2, 0), host.Invite())
		for i, err := range s.runAll() {
			if err != nil {
				t.Errorf("player %d: %v", i, err)
			}
		}
		wantAgreed(t, s.players...)
	})
}

func TestAFullHouseOfBadSpectatorsCostsThePlayersNothing(t *testing.T) {
	play(t, clean, func(s *scene) {
		a := robot(t, 1, 420)
		a.Timeout = 3 * time.Second
		host, guest := s.duel(a, robot(t, 2, 0))
		var crowd []*player
		for range rooms.MaxSpectators {
			crowd = append(crowd, s.spectate(host))
		}
		s.reach(party.Playing, crowd...)
		s.wantFailure(s.spectate(host), 2*time.Second, "full")
		for _, remove := range departures {
			remove(crowd[0])
			crowd = crowd[1:]
		}
		crowd[0].say(t, 0, protocol.Encode(&protocol.Selection{Ready: true}))
		s.wantFailure(crowd[0], time.Second, "the host went on without you")
		crowd[1].machine.SetLine(virtualnet.Line{Delay: 300 * time.Millisecond, Loss: 0.3})
		stranger := s.join(Options{Options: match.Options{Rules: modded}, Spectate: true}, host.Invite())
		s.wantFailure(stranger, 2*time.Second, "different game content")

		all := slices.Concat([]*player{host, guest}, crowd[2:])
		s.reach(party.Finished, all...)
		wantAgreed(t, all...)
		if a, b := host.Match().Result(), guest.Match().Result(); a.StalledTicks+b.StalledTicks != 0 {
			t.Errorf("the players stalled on %d and %d ticks", a.StalledTicks, b.StalledTicks)
		}
	})
}

func TestASpectatorIsToldWhenTheMatchIsCutShort(t *testing.T) {
	for how, remove := range departures {
		for gone := range 2 {
			t.Run(how, func(t *testing.T) {
				play(t, clean, func(s *scene) {
					a := robot(t, 1, 0)
					a.Timeout = 2 * time.Second
					host, _ := s.duel(a, robot(t, 2, 0))
					watcher := s.spectate(host)
					s.reachFrame(90, watcher)
					remove(s.players[gone])
					s.wantFailure(watcher, 4*time.Second, "the host")
					wantRecorded(t, watcher.results[0])
					if watcher.Match().Err() == nil {
						t.Error("the match ended as if it were whole")
					}
				})
			})
		}
	}
}

func TestASpectatorsDesyncIsItsOwn(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(robot(t, 1, 200), robot(t, 2, 0))
		watcher := s.join(Options{Options: match.Options{Step: planted(150)}, Spectate: true}, host.Invite())
		s.reach(party.Finished, host, guest, watcher)
		wantAgreed(t, host, guest)
		if d := watcher.Match().Result().Desync; d == nil || d.Frame < 150 || d.Frame > 160 {
			t.Errorf("the spectator found %v", d)
		}
	})
}

func TestASpectatorSeesTheCountdownOfWhoeverIsAway(t *testing.T) {
	const slack = 250 * time.Millisecond
	for away := range 2 {
		play(t, clean, func(s *scene) {
			host, _ := s.duel(robot(t, 1, 0), robot(t, 2, 0))
			watcher := s.spectate(host)
			s.reachFrame(60, watcher)
			s.players[away].machine.SetDown(true)
			s.wait(time.Second)
			for began := time.Now(); time.Since(began) < 5*time.Second; s.tick() {
				got, want := watcher.Match().Stats(), s.players[1-away].Match().Stats()
				if got.SilentSlot != away || (got.Silent-want.Silent).Abs() > slack || (got.Remaining-want.Remaining).Abs() > slack {
					t.Fatalf("the spectator has %+v, and the player who waits %+v", got, want)
				}
			}
			s.players[away].machine.SetDown(false)
			s.reachFrame(host.Match().State().Frame+1, watcher) // which was played since
			if got := watcher.Match().Stats(); got.Silent > slack {
				t.Errorf("the countdown stayed: %+v", got)
			}
		})
	}
}
