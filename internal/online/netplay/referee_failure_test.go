//go:build !js

package netplay

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/rollback"
)

func TestWhoeverLeavesARefereedDuelLosesIt(t *testing.T) {
	for how, depart := range departures {
		for _, leaver := range map[string][]int{"leaves": {0, 1}, "is killed": {0}, "is cut off": {1}, "freezes": {1}}[how] {
			t.Run(fmt.Sprint("slot ", leaver, " ", how), func(t *testing.T) {
				play(t, clean, func(s *scene) {
					c := s.openCourt(lan)
					all := s.refereed(c, Options{Bot: &match.Bot{}}, Options{Bot: &match.Bot{}})
					other := all[1-leaver]
					s.reachFrame(30, other)
					depart(all[leaver])
					words := "was lost"
					if how == "leaves" {
						words = "left"
					}
					s.wantFailure(other, 17*time.Second, words)
					if r := other.results[0]; other.Match().Err() != nil || r.Winner == nil || *r.Winner != 2-leaver || r.StalledTicks > 0 {
						t.Fatalf("%+v, %v", r, other.Match().Err())
					}
					c.wantRuled(t, other.results[0])
				})
			})
		}
	}
}

func TestWhoeverLeavesAfterARefereedMatchIsNamed(t *testing.T) {
	for leaver, who := range []string{"the host", "player 2"} {
		for lag := range 3 {
			play(t, clean, func(s *scene) {
				all := s.refereed(s.openCourt(lan), robot(t, 1, 60), robot(t, 2, 0))
				other := all[1-leaver]
				s.reachFrame(40, other)
				// The one who stays hears of the end later, and draws few frames.
				other.frozen = true
				s.until("the end", 5*time.Second, all[leaver].Match().Over)
				all[leaver].Close()
				for frame := 0; other.Phase() != party.Ended && frame < 600; frame++ {
					other.frozen = frame%(1+10*lag) != 0
					s.tick()
				}
				wantSentence(t, other.Err(), who+" left")
				wantAgreed(t, all...)
			})
		}
	}
}

func TestAPlayerWhoMisbehavesHarmsNobody(t *testing.T) {
	flood := func(times int, data []byte) func(runner.Link) {
		return func(link runner.Link) {
			for range times {
				_ = link.SendReliable(data)
			}
		}
	}
	for name, c := range map[string]struct {
		act   func(runner.Link)
		stays bool
	}{
		"floods pings":    {act: flood(1000, protocol.Encode(&protocol.Ping{}))},
		"floods news":     {act: flood(100, []byte(`{"news":"`+strings.Repeat("x", 9000)+`"}`))},
		"sends garbage":   {act: flood(1, []byte("{"))},
		"sends a novel":   {act: flood(1, protocol.Encode(&protocol.Evidence{Piece: protocol.Piece{Data: make([]byte, 30_000)}}))},
		"calls the match": {act: flood(1, protocol.Encode(&protocol.Start{Number: 2, Seats: []protocol.Person{{}, {Place: 1}}}))},
		"picks nobody":    {act: flood(1, protocol.Encode(&protocol.Selection{Picks: 200}))},
		"floods packets": {stays: true, act: func(link runner.Link) {
			for range 400 {
				_ = link.Send([]byte("noise"))
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, clean, func(s *scene) {
				court := s.openCourt(lan)
				all := s.refereed(court, robot(t, 1, 150), robot(t, 2, 0), robot(t, 3, 0))
				s.reachFrame(30, all[2])
				c.act(all[2].network.links[rooms.RefereeSeat])
				s.playOver(5*time.Second, all[:2]...)
				r := court.wantRuled(t, wantAgreed(t, all[:2]...))
				if stayed := r.Inputs(150)[2] != sim.Gone; stayed != c.stays || all[0].results[0].StalledTicks+all[1].results[0].StalledTicks > 0 {
					t.Errorf("stayed: %v; %+v", stayed, all[0].results[0])
				}
			})
		})
	}
}

func TestAPlayerCannotPressWhatNoControllerHas(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		all := s.refereed(c, robot(t, 1, 120), robot(t, 2, 0))
		s.reachFrame(20, all[1])
		// A changed game, which drives its client without cleaning the input.
		link, origin := all[1].network.links[rooms.RefereeSeat], time.Now()
		client := all[1].game.latest.live.(interface {
			Tick(time.Duration, sim.Input) ([]rollback.Packet, bool)
			Frame() int
		})
		all[1].loading = true
		for ; client.Frame() < 100; s.tick() {
			packets, _ := client.Tick(time.Since(origin), sim.Gone|sim.Up)
			for _, packet := range packets {
				_ = link.Send(packet.Data)
			}
		}
		all[1].loading = false
		s.reach(party.Finished, all...)
		if r := c.wantRuled(t, wantAgreed(t, all...)); r.Last() != 120 || r.Inputs(80)[1] != sim.Up {
			t.Errorf("the server played %v, and %d frames", r.Inputs(80), r.Last())
		}
	})
}

func TestRefereedRoomsThatCannotBe(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		other := Options{Options: match.Options{Rules: edited(func(r *sim.Rules) { r.Characters[1].Health++ })}}
		s.wantFailure(s.hostRoom(other, c.room(2)), 5*time.Second, `the referee has different game content: fighter "vesper" differs`)
		s.wait(3 * time.Second)

		host := s.hostRoom(Options{}, c.room(3))
		s.wantFailure(s.join(other, host.Invite()), 5*time.Second, "different game content")
		s.wait(3 * time.Second)
		guest := s.join(Options{}, host.Invite())
		s.until("a guest", 5*time.Second, func() bool { return host.Seat(1).Taken })
		host.CloseAndWait()
		s.wantFailure(guest, 2*time.Second, "the host left")

		s.wait(3 * time.Second)
		s.reach(party.Selecting, s.refereed(c, Options{}, Options{})...)
		second := s.add(Options{}, func(p *player, o Options) *Party { return Host(p.machine.Context(s.Context()), o, c.room(2)) })
		s.wantFailure(second, 5*time.Second, "refereeing all the matches it can")
	})
}

func TestAServerThatIsStoppingLetsAMatchFinish(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		all := s.refereed(c, robot(t, 1, 120), robot(t, 2, 0))
		s.reachFrame(10, all[1])
		go c.referee.Stop(s.Context())
		s.reachWithin(3*time.Second, party.Ended, all...)
		c.wantRuled(t, wantAgreed(t, all...))
	})
}

func TestTheServerGoesInTheMiddleOfAMatch(t *testing.T) {
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	for words, end := range map[string]func(*court){
		"its server is stopping":                 func(c *court) { go c.referee.Stop(expired) },
		"the connection to the referee was lost": func(c *court) { c.machine.Crash() },
	} {
		play(t, clean, func(s *scene) {
			c := s.openCourt(lan)
			all := s.refereed(c, robot(t, 1, 0), robot(t, 2, 0))
			s.reachFrame(60, all[1])
			end(c)
			for _, p := range all {
				s.wantFailure(p, 16*time.Second, words)
				wantRecorded(t, p.results[0])
			}
		})
	}
}

// stuckDisk never finishes a write until it is let go.
type stuckDisk struct {
	*os.File
	free chan struct{}
}

func (d stuckDisk) Write([]byte) (int, error) { <-d.free; return 0, io.ErrShortWrite }

func TestAServersBadDiskStopsNoMatch(t *testing.T) {
	for _, refusal := range []error{nil, os.ErrPermission} {
		play(t, clean, func(s *scene) {
			c, free := s.openCourt(lan), make(chan struct{})
			defer close(free)
			c.disk = func(f *os.File) (io.WriteCloser, error) {
				if refusal != nil {
					return nil, cmp.Or(f.Close(), refusal)
				}
				return stuckDisk{f, free}, nil
			}
			all := s.refereed(c, robot(t, 1, 120), robot(t, 2, 0))
			s.reachWithin(10*time.Second, party.Finished, all...)
			if r := wantAgreed(t, all...); r.StalledTicks > 0 || (r.WatchURL == "") != (refusal != nil) {
				t.Errorf("%+v", r)
			}
		})
	}
}
