//go:build !js

package match

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

// departures are the ways in which a player can go.
var departures = map[string]func(*player){
	"leaves":     func(p *player) { p.Close() },
	"is killed":  func(p *player) { p.frozen = true; p.machine.Crash() },
	"is cut off": func(p *player) { p.machine.SetDown(true) },
	"freezes":    func(p *player) { p.frozen = true },
}

func TestAPeerWhoGoesAtAnyPhaseGivesASentence(t *testing.T) {
	fight := func(s *scene) {
		for _, p := range s.players {
			p.SetReady(true)
		}
	}
	phases := map[string]func(s *scene, host, guest *player){
		"select": func(*scene, *player, *player) {},
		"frame 0": func(s *scene, host, guest *player) {
			host.loading, guest.loading = true, true
			fight(s)
			s.reach(Playing, host, guest)
			host.loading, guest.loading = false, false
		},
		"the match":  func(s *scene, host, _ *player) { fight(s); s.reachFrame(13, host) },
		"the result": func(s *scene, host, guest *player) { fight(s); s.reach(Finished, host, guest) },
	}
	for how, remove := range departures {
		for when, advance := range phases {
			for gone, who := range []string{"the host", "player 2"} {
				t.Run(who+" "+how+" at "+when, func(t *testing.T) {
					play(t, clean, func(s *scene) {
						options := Options{Frames: 60, Timeout: 3 * time.Second, Recordings: RecordIn(t.TempDir())}
						host, guest := s.duel(options, options)
						advance(s, host, guest)
						remove(s.players[gone])
						other := s.players[1-gone]
						if how == "leaves" {
							s.wantFailure(other, time.Second, who+" left")
						} else {
							s.wantFailure(other, 4*time.Second, "the connection to "+who+" was lost")
						}
						if when == "select" {
							return
						}
						wantRecorded(t, other.Match().Result())
						if err := other.Match().Err(); (err == nil) != (when == "the result") || len(other.results) != 1 {
							t.Errorf("the match has error %v and %d results", err, len(other.results))
						}
					})
				})
			}
		}
	}
}

func TestAPeerWhoGoesDuringTheHandshake(t *testing.T) {
	for how, remove := range departures {
		for gone, who := range []string{"the host", "player 2"} {
			t.Run(who+" "+how, func(t *testing.T) {
				play(t, clean, func(s *scene) {
					host := s.host(robot(t, 1, 0), 2)
					guest := s.join(robot(t, 2, 0), host.Invite())
					s.reach(Greeting, host, guest)
					remove(s.players[gone])
					s.wantFailure(s.players[1-gone], 17*time.Second, who)
				})
			})
		}
	}
}

func TestAPeerWhoAnswersButDoesNotPlay(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(Options{Timeout: 2 * time.Second}, Options{})
		host.SetReady(true)
		guest.SetReady(true)
		s.reachFrame(10, host)
		guest.loading = true
		s.until("the host to give up", 5*time.Second, func() bool {
			guest.fight.send(guest.fight.session.Poll(guest.fight.clock()))
			return host.Phase() == Ended
		})
		wantSentence(t, host.Err(), "stopped playing")
	})
}

func TestRoomsThatCannotBeJoined(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(Options{}, Options{})
		s.wantFailure(s.join(Options{}, strings.Replace(host.Invite(), "TEST", "OOPS", 1)), 2*time.Second, "no room with that code")
		s.wantFailure(s.join(Options{}, host.Invite()), 2*time.Second, "full")
		s.wantFailure(s.join(Options{}, strings.Replace(host.Invite(), ":7777", ":7778", 1)), 2*time.Second, "")
		dark := s.internet.Machine(virtualnet.Public, clean)
		dark.SetDown(true)
		lost := s.join(Options{}, "http://"+dark.IP().String()+":7777/r/TEST")
		s.wantFailure(lost, 20*time.Second, "")
		if !errors.Is(lost.Err(), netp2p.ErrUnreachable) {
			t.Errorf("an unreachable host gave %v", lost.Err())
		}

		typo := s.join(Options{}, "hello")
		s.reach(Ended, typo)
		if _, network := errors.AsType[*NetworkError](typo.Err()); network || !errors.Is(typo.Err(), netp2p.ErrBadInvite) {
			t.Errorf("a bad invite gave %T %v", typo.Err(), typo.Err())
		}
		if host.Phase() != Selecting || guest.Phase() != Selecting {
			t.Errorf("all that left the players %v and %v", host.Phase(), guest.Phase())
		}
	})
}

func TestClosingWhileConnectingLeavesNothingBehind(t *testing.T) {
	for ticks := 0; ticks < 60; ticks += 6 {
		play(t, clean, func(s *scene) {
			host := s.host(Options{}, 2)
			guest := s.join(Options{}, host.Invite())
			s.wait(time.Duration(ticks) * Frame)
			began := time.Now()
			<-guest.Close()
			if took := time.Since(began); guest.Err() != nil || took > 3*time.Second {
				t.Errorf("closing after %d ticks took %v, with error %v", ticks, took, guest.Err())
			}
		})
	}
}

func TestAPersonKeepsTheRoomAfterGuestsFail(t *testing.T) {
	play(t, clean, func(s *scene) {
		host := s.host(Options{Timeout: 3 * time.Second}, 2)
		wantNotice := func(words string) {
			t.Helper()
			s.until(words, 30*time.Second, func() bool { return host.Notice() != nil && strings.Contains(host.Notice().Error(), words) })
			s.wait(3 * time.Second)
			if host.Phase() != Waiting || host.Seat(1).Taken {
				t.Fatalf("the host is %v, with %+v", host.Phase(), host.Seat(1))
			}
		}
		s.wantFailure(s.join(Options{Rules: modded}, host.Invite()), 5*time.Second, "vesper")
		wantNotice("vesper")

		newer := s.join(Options{}, host.Invite())
		newer.hello.Versions.Sim++
		wantNotice("newer version")

		killed := s.join(Options{}, host.Invite())
		s.reach(Greeting, host)
		departures["is killed"](killed)
		wantNotice("was lost")

		blocked := s.join(Options{}, host.Invite())
		blocked.machine.SetLine(virtualnet.Line{Loss: 1})
		s.wantFailure(blocked, 30*time.Second, "UDP")
		wantNotice("UDP")

		s.reach(Selecting, host, s.join(Options{}, host.Invite()))
		if host.Notice() != nil {
			t.Errorf("the notice stayed: %v", host.Notice())
		}
	})
}

func TestPingsAloneDoNotHoldASeat(t *testing.T) {
	play(t, lan, func(s *scene) {
		host := s.host(Options{Timeout: 2 * time.Second}, 2)
		guest := s.join(Options{}, host.Invite())
		s.reach(Greeting, guest)
		guest.frozen = true
		s.until("the seat to be freed", 3*time.Second, func() bool {
			guest.broadcast(message{Ping: &ping{}})
			guest.broadcast(message{Wish: &wish{}})
			return host.Notice() != nil
		})
	})
}

func TestMessagesThatBreakTheRulesEndTheParty(t *testing.T) {
	duel := sim.Duel(0, 0)
	for words, c := range map[string]struct {
		from int
		data []byte
	}{
		"player 2 sent a message that cannot be read": {1, []byte("\x1b[2J")},
		"where the limit is":                          {1, make([]byte, netp2p.MaxMessage)},
		"does not exist":                              {1, (&message{Wish: &wish{Fighter: 99}}).encode()},
		"2 sent a message out of turn":                {1, (&message{Start: &start{Epoch: 1, Setup: duel}}).encode()},
		"out of turn":                                 {1, (&message{Sums: &sums{}}).encode()},
		"host sent a message out of turn":             {0, (&message{Start: &start{Epoch: 7, Setup: duel}}).encode()},
		"does not suit the room":                      {0, (&message{Start: &start{Epoch: 1}}).encode()},
		"cannot be played":                            {0, (&message{Start: &start{Epoch: 1, Setup: sim.Duel(0, 99)}}).encode()},
	} {
		play(t, lan, func(s *scene) {
			s.duel(Options{}, Options{})
			if err := s.players[c.from].peers[1-c.from].link.SendReliable(c.data); err != nil {
				s.Fatal(err)
			}
			s.wantFailure(s.players[1-c.from], 5*time.Second, words)
		})
	}
}
