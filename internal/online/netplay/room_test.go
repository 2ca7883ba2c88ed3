//go:build !js

package netplay

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// inEachKindOfRoom plays a script on a host's own server, on another, and under a referee.
func inEachKindOfRoom(t *testing.T, line virtualnet.Line, seats int, script func(*scene, Room)) {
	for _, kind := range []string{"own server", "server", "referee"} {
		t.Run(kind, func(t *testing.T) {
			play(t, line, func(s *scene) {
				room := Room{Seats: seats}
				if seats > 2 {
					room.Format.Mode = sim.ModeArena
				}
				if kind != "own server" {
					room.Server, room.Referee = s.openCourt(lan).URL(), kind == "referee"
				}
				script(s, room)
			})
		})
	}
}

// person is the options of someone who saves their seat, and plays short matches.
func (s *scene) person(name string) Options {
	return Options{Options: match.Options{Frames: 60}, Name: name, SeatDir: s.TempDir()}
}

func (p *player) names() (names []string) {
	for _, member := range p.Members() {
		names = append(names, fmt.Sprint(member.Seat, member.Name))
	}
	slices.Sort(names)
	return names
}

func (s *scene) wantMembers(want string, players ...*player) {
	s.Helper()
	s.until(want, 10*time.Second, func() bool {
		return !slices.ContainsFunc(players, func(p *player) bool { return fmt.Sprint(p.names()) != want })
	})
}

func TestTheRoomWaitsOnForTheNextFriend(t *testing.T) {
	inEachKindOfRoom(t, clean, 2, func(s *scene, room Room) {
		host := s.hostRoom(s.person("Ann"), room)
		first := s.join(s.person("Bo"), host.Invite())
		s.playOut(host, first)
		first.Close()
		s.wantNews(host, time.Second, "Bo left")
		if host.Phase() != party.Finished {
			s.Errorf("the result was taken away: the host is %v", host.Phase())
		}
		s.wait(time.Minute)
		next := s.join(s.person("Cy"), host.Invite())
		s.playOut(host, next)
		if names := next.Match().Names(); !slices.Equal(names, []string{"Ann", "Cy"}) || host.News() != nil || len(host.results) != 2 {
			s.Errorf("%q played, and the host has the news %v", names, host.News())
		}
	})
}

func TestOneOfThreeLeavesAtSelect(t *testing.T) {
	inEachKindOfRoom(t, clean, 3, func(s *scene, room Room) {
		host := s.hostRoom(s.person("Ann"), room)
		stays := s.join(s.person("Bo"), host.Invite())
		s.seated(stays)
		leaves := s.join(s.person("Cy"), host.Invite())
		s.reach(party.Selecting, host, stays, leaves)
		stays.Pick(0, 3, 0)
		stays.SetReady(true)
		leaves.Close()
		s.reachWithin(time.Second, party.Waiting, host, stays)
		for _, p := range []*player{host, stays} {
			s.wantNews(p, 0, "Cy left")
		}
		s.wait(2 * time.Second)
		s.reachWithin(10*time.Second, party.Selecting, host, stays, s.join(s.person("Di"), host.Invite()))
		s.wantMembers("[0Ann 1Bo 2Di]", host, stays)
		if seat := host.Seat(1); seat.Fighter != 3 || seat.Ready {
			s.Errorf("the one who stayed is %+v", seat)
		}
	})
}

func TestAHostWhoReloadsWhileWaitingHasTheSameRoom(t *testing.T) {
	inEachKindOfRoom(t, clean, 2, func(s *scene, room Room) {
		old := s.hostRoom(s.person("Ann"), room)
		s.wait(3 * time.Second)
		s.crash(old)
		s.wait(10 * time.Second)
		host := s.reopen(old)
		s.seated(host)
		s.reachWithin(5*time.Second, party.Selecting, host, s.join(s.person("Bo"), old.Invite()))
	})
}

func TestAGuestWhoCrashesWhileTheRoomFillsHasOneSeat(t *testing.T) {
	for _, after := range []time.Duration{time.Second, 2 * time.Second, 3 * time.Second, 8 * time.Second} {
		inEachKindOfRoom(t, virtualnet.Line{Delay: 150 * time.Millisecond}, 3, func(s *scene, room Room) {
			host := s.hostRoom(s.person("Ann"), room)
			s.wait(5 * time.Second)
			old := s.join(s.person("Bo"), host.Invite())
			s.wait(after)
			s.crash(old)
			back := s.addOn(old.machine, old.options, func(p *player, o Options) *Party {
				return Join(p.machine.Context(s.Context()), o, host.Invite())
			})
			s.seated(back)
			third := s.join(s.person("Cy"), host.Invite())
			s.reachWithin(10*time.Second, party.Selecting, host, back, third)
			s.wantMembers("[0Ann 1Bo 2Cy]", host, back, third)
		})
	}
}

func TestAPickOutlastsAReloadAtTheResults(t *testing.T) {
	for crashed := range 2 {
		inEachKindOfRoom(t, clean, 2, func(s *scene, room Room) {
			host := s.hostRoom(s.person("Ann"), room)
			guest := s.join(s.person("Bo"), host.Invite())
			s.reach(party.Selecting, host, guest)
			host.Pick(0, 2, 0)
			host.PickStage(1)
			guest.Pick(0, 3, 0)
			s.playOut(host, guest)
			both := []*player{host, guest}
			s.crash(both[crashed])
			both[crashed] = s.reopen(both[crashed])
			s.reachWithin(10*time.Second, party.Selecting, both[crashed])
			both[1-crashed].BackToSelect()
			s.playOut(both[0], both[1])
			if setup := both[1].Match().Setup(); setup.Stage != 1 || setup.Players[0].Character != 2 || setup.Players[1].Character != 3 {
				s.Errorf("they played %+v", setup)
			}
		})
	}
}

func TestWhoeverComesBackTooLateIsToldThatTheMatchIsOver(t *testing.T) {
	for crashed := range 2 {
		inEachKindOfRoom(t, clean, 2, func(s *scene, room Room) {
			host := s.hostRoom(saving(s.T, 1, 0), room)
			old := []*player{host, s.join(saving(s.T, 2, 0), host.Invite())}[crashed]
			s.reachFrame(30, old)
			s.crash(old)
			s.wait(18 * time.Second)
			back := s.reopen(old)
			s.tick()
			countdown, counting := back.Countdown()
			if !counting {
				s.Fatal("there is no countdown")
			}
			s.reachWithin(countdown.Remaining+match.Frame, party.Ended, back)
			if why := back.Failure(); why.Cause != failure.MatchOver {
				s.Errorf("the cause is %s: %v", why.Cause, why)
			}
		})
	}
}

func TestAHostWhoHasGoneIsNamedAtOnce(t *testing.T) {
	play(t, clean, func(s *scene) {
		_, server := s.serve()
		host := s.hostRoom(s.person("Ann"), Room{Server: server})
		s.wait(time.Second)
		s.crash(host)
		s.wait(time.Second)
		friend := s.join(Options{}, host.Invite())
		s.reachWithin(time.Second, party.Ended, friend)
		if why := friend.Failure(); why.Cause != failure.HostGone || !slices.Contains(why.Actions(), failure.Host) {
			t.Errorf("the cause is %s: %v", why.Cause, why)
		}
	})
}

func TestAQuickMatchKeepsItsPlaceIfThePartnerGoesBeforeTheyHaveMet(t *testing.T) {
	for how, remove := range departures {
		for _, when := range []party.Phase{party.Connecting, party.Greeting} {
			t.Run(fmt.Sprint(how, " while ", when), func(t *testing.T) {
				play(t, virtualnet.Line{Delay: 150 * time.Millisecond}, func(s *scene) {
					_, server := s.serve()
					queue := func(name string) *player {
						return s.add(s.person(name), func(p *player, o Options) *Party { return QuickMatch(p.machine.Context(s.Context()), o, server) })
					}
					healthy := queue("Ann")
					s.wait(2 * time.Second)
					flaky := queue("Bo")
					s.wait(800 * time.Millisecond)
					s.reachWithin(5*time.Second, when, flaky)
					remove(flaky)
					s.wait(20 * time.Second)
					s.playOut(healthy, queue("Cy"))
					if slices.ContainsFunc(healthy.notices, func(n party.Notice) bool { return n.Failure != nil }) {
						t.Errorf("the healthy one was told %+v", healthy.notices)
					}
				})
			})
		}
	}
}

func TestScreensAreToldEachStepOnce(t *testing.T) {
	inEachKindOfRoom(t, clean, 2, func(s *scene, room Room) {
		host := s.hostRoom(s.person("Ann"), room)
		guest := s.join(s.person("Bo"), host.Invite())
		s.playOut(host, guest)
		host.Close()
		s.wantFailure(guest, time.Second, "Ann left")
		var told []string
		for _, notice := range guest.notices {
			switch {
			case notice.Kind == party.MatchBegan:
				told = append(told, "a match")
			case notice.Kind == party.PlayerCame:
				told = append(told, notice.Text)
			case notice.Kind == party.PhaseChanged && notice.Phase >= party.Selecting:
				told = append(told, notice.Phase.String())
			}
		}
		if want := []string{"Ann", "selecting", "a match", "playing", "finished", "ended"}; !slices.Equal(told, want) {
			s.Errorf("the guest was told %q", told)
		}
	})
}
