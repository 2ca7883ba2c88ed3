//go:build !js

package netplay

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func (s *scene) playOut(a, b *player) {
	s.Helper()
	s.reach(party.Selecting, a, b)
	a.SetReady(true)
	b.SetReady(true)
	s.reach(party.Finished, a, b)
	wantAgreed(s.T, a, b)
}

func TestQuickMatchPairsOnlyTheSameGame(t *testing.T) {
	play(t, continent, func(s *scene) {
		_, server := s.serve()
		queue := func(options Options) *player {
			defer s.wait(time.Second)
			return s.add(options, func(p *player, o Options) *Party { return QuickMatch(p.machine.Context(s.Context()), o, server) })
		}
		first, odd, second := queue(Options{Options: match.Options{Frames: 60}}), queue(Options{Options: match.Options{Rules: modded}}), queue(Options{})
		if s.playOut(first, second); odd.Phase() != party.Connecting {
			t.Errorf("a player with other content is %v", odd.Phase())
		}
	})
}

func TestListSaysWhichRoomsWouldLetUsIn(t *testing.T) {
	play(t, lan, func(s *scene) {
		_, server := s.serve()
		open := func(options Options, name string, public bool) {
			options.Name = name
			s.reach(party.Waiting, s.add(options, func(p *player, o Options) *Party {
				return Host(p.machine.Context(s.Context()), o, Room{Server: server, Public: public})
			}))
		}
		open(Options{}, "Annabel Fortescue-Smythe", true)
		open(Options{}, "Hidden", false)
		open(Options{Options: match.Options{Rules: modded}}, "Mo", true)
		rooms, err := List(s.internet.Machine(virtualnet.Public, lan).Context(s.Context()), Options{Options: match.Options{Rules: builtin}}, server)
		if err != nil || len(rooms) != 2 {
			t.Fatalf("the list is %+v, %v", rooms, err)
		}
		for _, room := range rooms {
			if room.Compatible != (room.HostName == "Annabel Fortescu") || room.HostName == "Hidden" {
				t.Errorf("the list has %+v", room)
			}
		}
	})
}

func TestCodesThroughASlowChat(t *testing.T) {
	play(t, continent, func(s *scene) {
		chat := func(code string) string {
			s.wait(90 * time.Second)
			return "here:\r\n " + code[:40] + "\n" + code[40:] + " "
		}
		host := s.add(Options{Options: match.Options{Frames: 60}}, func(p *player, o Options) *Party { return HostByCode(p.machine.Context(s.Context()), o) })
		s.reach(party.Waiting, host)
		offer := chat(host.Invite())
		guest := s.add(Options{}, func(p *player, o Options) *Party { return JoinByCode(p.machine.Context(s.Context()), o, offer) })
		s.reach(party.Waiting, guest)
		if err := host.TakeReply(offer); err == nil || !strings.Contains(err.Error(), "reply code") {
			t.Errorf("its own offer gives %v", err)
		}
		if err := host.TakeReply(chat(guest.Invite())); err != nil {
			t.Fatal(err)
		}
		s.playOut(host, guest)
	})
}

// The format is the host's, so a guest's own content need not allow a duel for it to be heard out.
func TestAGuestByCodeHasNoFormatOfItsOwn(t *testing.T) {
	play(t, clean, func(s *scene) {
		arenasOnly := edited(func(r *sim.Rules) {
			r.Stages = slices.DeleteFunc(r.Stages, func(stage sim.Stage) bool { return stage.Mode == sim.ModeDuel })
		})
		host := s.add(Options{}, func(p *player, o Options) *Party { return HostByCode(p.machine.Context(s.Context()), o) })
		s.seated(host)
		guest := s.add(Options{Options: match.Options{Rules: arenasOnly}}, func(p *player, o Options) *Party {
			return JoinByCode(p.machine.Context(s.Context()), o, host.Invite())
		})
		s.seated(guest)
		if err := cmp.Or(guest.Err(), host.TakeReply(guest.Invite())); err != nil {
			s.Fatal(err)
		}
		s.wantFailure(guest, 10*time.Second, "has different game content")
	})
}
