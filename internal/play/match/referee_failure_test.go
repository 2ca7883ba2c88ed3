//go:build !js

package match

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/netp2p"
)

func TestWhoeverLeavesARefereedDuelLosesIt(t *testing.T) {
	for how, depart := range departures {
		for _, leaver := range map[string][]int{"leaves": {0, 1}, "is killed": {0}, "is cut off": {1}, "freezes": {1}}[how] {
			t.Run(fmt.Sprint("slot ", leaver, " ", how), func(t *testing.T) {
				play(t, clean, func(s *scene) {
					c := s.openCourt(lan)
					all := s.refereed(c, Options{Bot: &Bot{}}, Options{Bot: &Bot{}})
					other := all[1-leaver]
					s.reachFrame(30, other)
					depart(all[leaver])
					s.wantFailure(other, 17*time.Second, "left")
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
				for frame := 0; other.Phase() != Ended && frame < 600; frame++ {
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
	flood := func(times int, data []byte) func(*netp2p.Link) {
		return func(link *netp2p.Link) {
			for range times {
				_ = link.SendReliable(data)
			}
		}
	}
	for name, c := range map[string]struct {
		act   func(*netp2p.Link)
		stays bool
	}{
		"floods pings":    {act: flood(1000, (&message{Ping: &ping{}}).encode())},
		"sends garbage":   {act: flood(1, []byte("{"))},
		"sends a novel":   {act: flood(1, (&message{Piece: &piece{Data: make([]byte, 30_000)}}).encode())},
		"calls the match": {act: flood(1, (&message{Call: &call{Epoch: 2}}).encode())},
		"picks nobody":    {act: flood(1, (&message{Wish: &wish{Fighter: 200}}).encode())},
		"floods packets": {stays: true, act: func(link *netp2p.Link) {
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
				c.act(all[2].refereed.referee.link)
				s.until("the end", 5*time.Second, func() bool { return all[0].Match().Over() && all[1].Match().Over() })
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
		all[1].loading = true
		for f := all[1].refereed.fight; f.client.Frame() < 100; s.tick() {
			packets, _ := f.client.Tick(f.clock(), carry(sim.Gone|sim.Up, sim.Gone))
			f.send(packets)
		}
		all[1].loading = false
		s.reach(Finished, all...)
		if r := c.wantRuled(t, wantAgreed(t, all...)); r.Last() != 120 || r.Inputs(80)[1] != sim.Up {
			t.Errorf("the server played %v, and %d frames", r.Inputs(80), r.Last())
		}
	})
}

func TestRefereedRoomsThatCannotBe(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		other := Options{Rules: edited(func(r *sim.Rules) { r.Characters[1].Health++ })}
		s.wantFailure(s.hostRoom(other, c.room(2)), 5*time.Second, `the referee has different game content: fighter "vesper" differs`)
		s.wait(3 * time.Second)

		host := s.hostRoom(Options{}, c.room(3))
		second := s.add(Options{}, func(p *player, o Options) *Party { return Host(p.machine.Context(s.Context()), o, c.room(2)) })
		s.wantFailure(second, 5*time.Second, "refereeing all the matches it can")
		s.wantFailure(s.join(other, host.Invite()), 5*time.Second, "different game content")
		s.wait(3 * time.Second)
		guest := s.join(Options{}, host.Invite())
		s.until("a guest", 5*time.Second, func() bool { return host.Seat(1).Taken })
		<-host.Close()
		s.wantFailure(guest, 2*time.Second, "the host left")
	})
}

func TestAServerThatIsStoppingLetsAMatchFinish(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		all := s.refereed(c, robot(t, 1, 120), robot(t, 2, 0))
		s.reachFrame(10, all[1])
		go c.referee.Stop(s.Context())
		s.reachWithin(3*time.Second, Ended, all...)
		c.wantRuled(t, wantAgreed(t, all...))
	})
}

func TestTheServerGoesInTheMiddleOfAMatch(t *testing.T) {
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	for words, end := range map[string]func(*court){
		"the referee closed the room":            func(c *court) { go c.referee.Stop(expired) },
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
			s.reachWithin(10*time.Second, Finished, all...)
			if r := wantAgreed(t, all...); r.StalledTicks > 0 || (r.WatchURL == "") != (refusal != nil) {
				t.Errorf("%+v", r)
			}
		})
	}
}
