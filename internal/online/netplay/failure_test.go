//go:build !js

package netplay

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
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
			s.reach(party.Playing, host, guest)
			host.loading, guest.loading = false, false
		},
		"the match":  func(s *scene, host, _ *player) { fight(s); s.reachFrame(13, host) },
		"the result": func(s *scene, host, guest *player) { fight(s); s.reach(party.Finished, host, guest) },
	}
	for how, remove := range departures {
		for when, advance := range phases {
			for gone, who := range []string{"the host", "player 2"} {
				t.Run(who+" "+how+" at "+when, func(t *testing.T) {
					play(t, clean, func(s *scene) {
						options := Options{Options: match.Options{Frames: 60, Recordings: recorder.In(t.TempDir())}, Timeout: 3 * time.Second}
						host, guest := s.duel(options, options)
						advance(s, host, guest)
						remove(s.players[gone])
						other := s.players[1-gone]
						want := s.wantFailure
						if other == host { // whose room outlives any guest
							want = s.wantNews
						}
						if how == "leaves" {
							want(other, time.Second, who+" left")
						} else {
							want(other, 4*time.Second, "the connection to "+who+" was lost")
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
					s.reach(party.Greeting, host, guest)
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
		// The same packet again is a sign of life, and no new input.
		var last []byte
		guest.network.packet = func(packet []byte) []byte {
			if last == nil {
				last = slices.Clone(packet)
			}
			return last
		}
		s.wantNews(host, 5*time.Second, "player 2 is connected, but has stopped playing")
		s.wantFailure(guest, time.Second, "your game had stopped playing")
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
		s.reach(party.Ended, typo)
		if !isBadInput(typo.Err()) || !errors.Is(typo.Err(), netp2p.ErrBadInvite) {
			t.Errorf("a bad invite gave %T %v", typo.Err(), typo.Err())
		}
		if host.Phase() != party.Selecting || guest.Phase() != party.Selecting {
			t.Errorf("all that left the players %v and %v", host.Phase(), guest.Phase())
		}
	})
}

func TestClosingWhileConnectingLeavesNothingBehind(t *testing.T) {
	for ticks := 0; ticks < 60; ticks += 6 {
		play(t, clean, func(s *scene) {
			host := s.host(Options{}, 2)
			guest := s.join(Options{}, host.Invite())
			s.wait(time.Duration(ticks) * match.Frame)
			began := time.Now()
			guest.CloseAndWait()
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
			s.until(words, 30*time.Second, func() bool { return host.News() != nil && strings.Contains(host.News().Error(), words) })
			s.wait(3 * time.Second)
			if host.Phase() != party.Waiting || host.Seat(1).Taken {
				t.Fatalf("the host is %v, with %+v", host.Phase(), host.Seat(1))
			}
		}
		s.wantFailure(s.join(Options{Options: match.Options{Rules: modded}}, host.Invite()), 5*time.Second, "vesper")
		wantNotice("vesper")

		pretend(laterReleases["sim"], func() *player { return s.join(Options{}, host.Invite()) })
		wantNotice("newer version")

		killed := s.join(Options{}, host.Invite())
		s.reach(party.Greeting, host)
		departures["is killed"](killed)
		wantNotice("was lost")

		s.webRTCOnly = true
		blocked := s.join(Options{}, host.Invite())
		blocked.machine.SetLine(virtualnet.Line{Loss: 1})
		s.wantFailure(blocked, 30*time.Second, "direct: no answer over UDP")
		wantNotice("direct: no answer over UDP")

		s.reach(party.Selecting, host, s.join(Options{}, host.Invite()))
		if host.News() != nil {
			t.Errorf("the notice stayed: %v", host.News())
		}
	})
}

func TestPingsAloneDoNotHoldASeat(t *testing.T) {
	play(t, lan, func(s *scene) {
		host := s.host(Options{Timeout: 2 * time.Second}, 2)
		guest := s.join(Options{}, host.Invite())
		s.reach(party.Greeting, guest)
		guest.frozen = true
		s.until("the seat to be freed", 3*time.Second, func() bool {
			_ = guest.network.links[0].SendReliable(protocol.Encode(&protocol.Ping{}))
			_ = guest.network.links[0].SendReliable(protocol.Encode(&protocol.Selection{}))
			return host.News() != nil
		})
	})
}

func TestWhoeverBreaksTheRulesIsOut(t *testing.T) {
	start := func(s *scene, number int, setup sim.Setup) []byte {
		m := &protocol.Start{Number: number, Format: encode(match.Format{}), Setup: encode(setup)}
		for _, member := range s.players[1].Members() {
			m.Seats = append(m.Seats, member.Person)
		}
		return protocol.Encode(m)
	}
	just := func(data []byte) func(*scene) []byte { return func(*scene) []byte { return data } }
	duel := sim.Duel(0, 0)
	for words, c := range map[string]struct {
		from int
		data func(*scene) []byte
	}{
		"player 2 sent a message that cannot be read": {1, just([]byte("\x1b[2J"))},
		"where the limit is":                          {1, just(make([]byte, netp2p.MaxMessage))},
		"does not exist":                              {1, just(protocol.Encode(&protocol.Selection{Picks: 99}))},
		"2 sent a message out of turn":                {1, func(s *scene) []byte { return start(s, 1, duel) }},
		"out of turn":                                 {1, just(protocol.Encode(&protocol.Checksums{}))},
		"sent a message out of turn":                  {1, just(protocol.Encode(&protocol.Roster{}))},
		"host sent a message out of turn":             {0, func(s *scene) []byte { return start(s, 7, duel) }},
		"does not suit the room":                      {0, func(s *scene) []byte { return start(s, 1, sim.Setup{}) }},
		"cannot be played":                            {0, func(s *scene) []byte { return start(s, 1, sim.Duel(0, 99)) }},
	} {
		play(t, lan, func(s *scene) {
			host, guest := s.duel(Options{}, Options{})
			s.players[c.from].say(t, 1-c.from, c.data(s))
			if c.from == 0 {
				s.wantFailure(guest, 5*time.Second, words)
				return
			}
			s.wantNews(host, 5*time.Second, words)
			s.wantFailure(guest, 5*time.Second, "your game sent what could not be accepted")
		})
	}
}
