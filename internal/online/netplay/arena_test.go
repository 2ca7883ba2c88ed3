//go:build !js

package netplay

import (
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

func TestFourHeadlessPeersOnFourLinks(t *testing.T) {
	for name, killed := range map[string]int{"all stay": -1, "a guest is killed": 2, "the host is killed": 0} {
		t.Run(name, func(t *testing.T) {
			play(t, lineOf(t, "city"), func(s *scene) {
				options := func(seed uint64) Options {
					o := robot(t, seed, 0)
					o.Timeout, o.Fighter = 4*time.Second, uint8(seed)
					return o
				}
				host := s.hostRoom(options(0), Room{Seats: 4, Format: match.Format{Mode: sim.ModeArena, KOs: 1, Seconds: 8}})
				for i, name := range []string{"continent", "wifi", "ocean"} {
					s.line = lineOf(t, name)
					s.join(options(uint64(i+1)), host.Invite())
				}
				if killed >= 0 {
					victim := s.players[killed]
					victim.game.options.Step = func(r *sim.Rules, state *sim.State, in []sim.Input, scratch *sim.Scratch) {
						if sim.Step(r, state, in, scratch); state.Frame == 200 {
							victim.machine.Crash()
						}
					}
				}
				var survivors []*player
				for i, err := range s.runAll() {
					if i != killed {
						survivors = append(survivors, s.players[i])
					}
					if (err != nil) != (i == killed) {
						t.Errorf("player %d ended with %v", i, err)
					}
				}
				result := wantAgreed(t, survivors...)
				r := wantRecorded(t, result)
				if !result.Decided || killed >= 0 && r.Inputs(r.Last())[s.players[killed].Slot()] != sim.Gone {
					t.Errorf("it ended with %+v on %v", result, r.Inputs(r.Last()))
				}
				t.Logf("%d frames; %d of %d ticks stalled", result.Frames, result.StalledTicks, result.Ticks)
			})
		})
	}
}

func TestPeopleAndBotsInTeams(t *testing.T) {
	play(t, continent, func(s *scene) {
		format := match.Format{Mode: sim.ModeArena, Bots: []match.CPU{{Level: bot.Hard, Fighter: 2}, {Level: bot.Hard, Fighter: 3}}, Teams: []uint8{1, 1, 2, 2}, KOs: 1}
		host := s.hostRoom(Options{Options: match.Options{Recordings: recorder.In(t.TempDir())}}, Room{Format: format})
		guest := s.join(Options{}, host.Invite())
		s.reach(party.Selecting, host, guest)
		host.PickStage(0) // a duel's
		s.wait(time.Second)
		if seat := guest.Seat(3); guest.Slots() != 4 || !seat.Bot || seat.Team != 2 || seat.Fighter != 3 || builtin.Stages[guest.Stage()].Mode != sim.ModeArena {
			s.Fatalf("the guest sees %d slots, the last %+v, on stage %d", guest.Slots(), seat, guest.Stage())
		}
		host.SetReady(true)
		guest.SetReady(true)
		s.reach(party.Playing, host, guest)
		s.reach(party.Finished, host, guest)
		result := wantAgreed(t, host, guest)
		if !slices.Equal(result.Winners, []int{3, 4}) || *result.Winner != 3 {
			t.Errorf("two bots against two people who stand still: %+v", result)
		}
		r, pressed := wantRecorded(t, result), [4]sim.Input{}
		for frame := 1; frame <= r.Last(); frame++ {
			for slot, in := range r.Inputs(frame) {
				pressed[slot] |= in
			}
		}
		if pressed[0]|pressed[1] != 0 || pressed[2] == 0 || pressed[3] == 0 {
			t.Errorf("the slots pressed %v", pressed)
		}
	})
}

func TestARoomThatCannotBePlayedIsBadInput(t *testing.T) {
	for _, room := range []Room{{Seats: 3}, {Seats: 1, Format: match.Format{Bots: []match.CPU{{}}}}, {Format: match.Format{Mode: sim.ModeArena, Bots: []match.CPU{{Fighter: 99}}}}} {
		play(t, lan, func(s *scene) {
			p := s.add(Options{}, func(p *player, o Options) *Party { return Host(p.machine.Context(s.Context()), o, room) })
			s.reachWithin(time.Second, party.Ended, p)
			if !isBadInput(p.Err()) {
				t.Errorf("%+v gave %v", room, p.Err())
			}
		})
	}
}

func TestTwoOnACouchPlayTwoOthers(t *testing.T) {
	for name, couches := range map[string][]int{"two couches": {2, 2}, "a couch and two alone": {2, 1, 1}, "the couch comes last": {1, 1, 2}} {
		t.Run(name, func(t *testing.T) {
			inEachKindOfRoom(t, continent, 4, func(s *scene, room Room) {
				for i, couch := range couches {
					options := saving(s.T, uint64(i), 400)
					options.Couch, options.Name = couch, string(rune('A'+i))
					if i == 0 {
						s.hostRoom(options, room)
					} else {
						s.join(options, s.players[0].Invite())
					}
					s.wait(time.Second)
				}
				all, sofa := slices.Clone(s.players), slices.Index(couches, 2)
				s.reachFrame(100, all[sofa])
				s.crash(all[sofa])
				all[sofa] = s.restart(all[sofa])
				s.playOver(time.Minute, all...)
				wantAgreed(s.T, all...)
				m, first := all[sofa].Match(), all[sofa].Slot()
				if m.Local() != 3<<first || m.Names()[first+1] != m.Names()[first]+" 2" {
					s.Errorf("the couch has the slots %04b, among %q", m.Local(), m.Names())
				}
				r := wantRecorded(s.T, all[len(all)-1-sofa].results[0])
				for slot := range 4 {
					pressed := map[sim.Input]bool{}
					for frame := 200; frame <= r.Last(); frame++ {
						pressed[r.Inputs(frame)[slot]] = true
					}
					if len(pressed) < 2 || pressed[sim.Gone] {
						s.Errorf("after the crash, slot %d pressed %v", slot, pressed)
					}
				}
			})
		})
	}
}

func TestACouchThatDoesNotFitIsTurnedAway(t *testing.T) {
	play(t, lan, func(s *scene) {
		host, two := s.host(Options{}, 2), Options{Couch: 2}
		s.wantFailure(s.join(two, host.Invite()), 5*time.Second, "too few free seats")
		s.reachWithin(5*time.Second, party.Selecting, host, s.join(Options{}, host.Invite()))
	})
}
