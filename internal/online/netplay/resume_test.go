//go:build !js

package netplay

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// oneFile records as --record does.
type oneFile struct {
	recorder.Store
	path string
}

func recordTo(t *testing.T, path string) oneFile {
	store, err := recorder.To(path)
	if err != nil {
		t.Fatal(err)
	}
	return oneFile{store, path}
}

func (p *player) recordingFile() string { return p.options.Recordings.(oneFile).path }

// saving is the options of a bot that saves its seat, and records to one file.
func saving(t *testing.T, seed uint64, frames int) Options {
	o := robot(t, seed, frames)
	o.SeatDir, o.Recordings = t.TempDir(), recordTo(t, filepath.Join(t.TempDir(), "a.bsr"))
	return o
}

// crash stops a game as the system would, with no goodbye. Its seat is still
// locked, so its options get a copy of that folder as it would have been left.
func (s *scene) crash(p *player) {
	s.tick()
	departures["is killed"](p)
	seats, _ := filepath.Glob(filepath.Join(p.options.SeatDir, "*.json"))
	p.options.SeatDir = s.TempDir()
	for _, path := range seats {
		text, err := os.ReadFile(path)
		if err != nil {
			s.Fatal(err)
		}
		leaveSeat(s.T, p.options.SeatDir, filepath.Base(path), string(text))
	}
	if was, ok := p.options.Recordings.(oneFile); ok {
		p.options.Recordings = recordTo(s.T, was.path)
	}
}

// restart runs a crashed game's command again.
func (s *scene) restart(old *player) *player {
	return s.addOn(old.machine, old.options, func(p *player, o Options) *Party {
		if p.hosted = old.hosted; p.hosted != nil {
			return Host(p.machine.Context(s.Context()), o, *old.hosted)
		}
		return Join(p.machine.Context(s.Context()), o, old.Invite())
	})
}

// reopen starts a crashed game with no command, as a reload does.
func (s *scene) reopen(old *player) *player {
	return s.rejoin(old, seatIn(s.T, old.options.SeatDir))
}

func (s *scene) rejoin(old *player, seat *SavedSeat) *player {
	if seat == nil {
		s.Fatal("no seat was saved")
	}
	return s.addOn(old.machine, old.options, func(p *player, o Options) *Party { return Rejoin(p.machine.Context(s.Context()), o, seat) })
}

func TestACrashedGameTakesItsSeatBack(t *testing.T) {
	for crashed := range 2 {
		for _, c := range []struct {
			frame uint32
			away  time.Duration
		}{{0, 0}, {150, time.Second}, {295, 13 * time.Second}} {
			t.Run(fmt.Sprint("slot ", crashed, c), func(t *testing.T) {
				play(t, continent, func(s *scene) {
					// An unguessable code, and a page that cannot be saved.
					host := s.hostRoom(saving(t, 1, 300), Room{Web: http.NotFoundHandler()})
					s.join(saving(t, 2, 0), host.Invite())
					old, other := s.players[crashed], s.players[1-crashed]
					s.reachFrame(c.frame, old)
					s.crash(old)
					s.wait(c.away)
					back := s.restart(old)
					s.reachWithin(15*time.Second, party.Finished, back, other)
					result := wantAgreed(t, back, other)
					if r := wantRecorded(t, result); r.First() != 0 || r.Last() != 300 || result.Recording != old.recordingFile() || len(other.results) != 1 {
						t.Errorf("%s has frames %d to %d", result.Recording, r.First(), r.Last())
					}

					s.reach(party.Playing, back, other)
					s.reachFrame(10, back)
					back.CloseAndWait()
					wantRecorded(t, result)
					if left, _ := os.ReadDir(old.options.SeatDir); len(left) != 0 {
						t.Errorf("leaving left %v", left)
					}
				})
			})
		}
	}
}

func TestACrashInARematchOrAMenuOverwritesNoRecording(t *testing.T) {
	for _, when := range []party.Phase{party.Finished, party.Playing} {
		play(t, clean, func(s *scene) {
			host, old := s.duel(saving(t, 1, 100), saving(t, 2, 0))
			s.reach(party.Finished, host, old)
			s.reach(when, old)
			s.crash(old)
			back := s.reopen(old)
			s.reachWithin(15*time.Second, party.Finished, back, host)
			second := wantAgreed(t, back, host)
			if wantRecorded(t, second); filepath.Base(second.Recording) != "a-2.bsr" {
				t.Errorf("the second match is in %s", second.Recording)
			}
			wantRecorded(t, old.results[0])
		})
	}
}

func TestNobodyElseCanTakeTheSeat(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(saving(t, 1, 0), saving(t, 2, 0))
		s.reachFrame(30, guest)
		// A second copy on the same machine sees the file, but its game is running.
		s.wantFailure(s.restart(guest), 2*time.Second, "full")
		s.crash(guest)
		s.wantFailure(s.join(saving(t, 3, 0), host.Invite()), 2*time.Second, "full")
		forged := seatIn(t, guest.options.SeatDir)
		forged.Token = forged.Token[:len(forged.Token)-4] + "zzzz"
		// It is tried for 4 s, since a server that had just restarted would answer alike.
		s.wantFailure(s.add(Options{}, func(p *player, o Options) *Party {
			return Rejoin(p.machine.Context(s.Context()), o, forged)
		}), 6*time.Second, "the match ended before you were back")

		s.wantFailure(host, 15*time.Second, "nothing came for 15 s")
		wantRecorded(t, host.results[0])
		if r, err := replay.Open(guest.recordingFile()); err != nil || r.Complete || r.Last() < 30 || r.Verify() != nil {
			t.Errorf("the crashed game's recording: %v", err)
		}
		s.wait(2 * time.Second)
		if seat := seatIn(t, guest.options.SeatDir); seat == nil || !seat.Late {
			t.Errorf("after the countdown the seat is %+v", seat)
		}
		s.wait(time.Minute)
		if seat := seatIn(t, guest.options.SeatDir); seat != nil {
			t.Errorf("a minute after the countdown there is still %+v", seat)
		}
	})
}

func TestWhenBothCrashTheyMeetAgainAtSelect(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(saving(t, 1, 100), saving(t, 2, 0))
		s.reachFrame(30, guest)
		s.crash(host)
		s.crash(guest)
		host = s.restart(host)
		s.reach(party.Waiting, host)
		guest = s.restart(guest)
		s.reachWithin(10*time.Second, party.Finished, host, guest)
		wantAgreed(t, host, guest)
	})
}

func TestCrashesInAMeshThatHasLostAPlayer(t *testing.T) {
	play(t, continent, func(s *scene) {
		host := s.host(saving(t, 0, 500), 4)
		for seed := range uint64(3) {
			s.join(saving(t, seed+1, 0), host.Invite())
		}
		s.reachFrame(50, host)
		gone := s.players[3].Slot()
		s.players[3].Close()
		rest := slices.Clone(s.players[:3])
		for i, frame := range []uint32{150, 300} {
			s.reachFrame(frame, rest[2])
			s.crash(rest[i])
			rest[i] = s.restart(rest[i])
		}
		s.playOver(20*time.Second, rest...)
		r := wantRecorded(t, wantAgreed(t, rest...))
		if last := r.Inputs(500); r.First() != 0 || last[gone] != sim.Gone || last[0] == sim.Gone || last[rest[1].Slot()] == sim.Gone {
			t.Errorf("frames %d to %d end on %v", r.First(), r.Last(), last)
		}
	})
}

func TestASpectatorFollowsAHostThatCrashed(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(saving(t, 1, 300), saving(t, 2, 0))
		watcher := s.spectate(host)
		s.reachFrame(100, watcher)
		s.crash(host)
		host = s.restart(host)
		s.reachWithin(20*time.Second, party.Finished, host, guest, watcher)
		wantAgreed(t, host, guest, watcher)
		wantRecorded(t, watcher.results[0])
	})
}

func TestAFalsePastIsRefusedAndTheFileKept(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(saving(t, 1, 0), saving(t, 2, 0))
		s.reachFrame(100, guest)
		s.crash(guest)
		guest.options.Step = planted(40)
		s.wantFailure(s.restart(guest), 5*time.Second, "frame 40 of its recording")
		s.wantFailure(host, 2*time.Second, "left")
		if r, err := replay.Open(guest.recordingFile()); err != nil || r.Last() < 100 {
			t.Errorf("the crashed game's recording: %v", err)
		}
	})
}

func TestAChangeOfAddressGoesOnFromTheConfirmedFrame(t *testing.T) {
	play(t, continent, func(s *scene) {
		host, guest := s.duel(robot(t, 1, 300), robot(t, 2, 0))
		s.reachFrame(100, host)
		guest.machine.Move()
		s.reachWithin(15*time.Second, party.Finished, host, guest)
		if r := wantAgreed(t, host, guest); r.Frames != 300 || r.StalledTicks == 0 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestTheServerGoesAway(t *testing.T) {
	for nat, survives := range map[virtualnet.NAT]bool{virtualnet.FullCone: true, virtualnet.Symmetric: false} {
		play(t, clean, func(s *scene) {
			server, url := s.serve()
			host := s.addOn(s.internet.Machine(nat, clean), robot(t, 1, 1200), func(p *player, o Options) *Party {
				return Host(p.machine.Context(s.Context()), o, Room{Server: url})
			})
			s.reach(party.Waiting, host)
			guest := s.addOn(s.internet.Machine(nat, clean), robot(t, 2, 0), func(p *player, o Options) *Party {
				return Join(p.machine.Context(s.Context()), o, host.Invite())
			})
			s.reachFrame(30, host)
			server.Crash()
			if survives { // a direct match needs no server, nor does its rematch
				s.reach(party.Finished, host, guest)
				wantAgreed(t, host, guest)
				s.reach(party.Playing, host, guest)
				return
			}
			for _, p := range s.players { // the relay went with it
				s.wantFailure(p, 16*time.Second, "was lost")
				wantRecorded(t, p.results[0])
			}
		})
	}
}

func TestTwoCrashesAtOnceInAMesh(t *testing.T) {
	const never = time.Hour
	for _, c := range []struct {
		seats, first, second int
		later                time.Duration // until the second is started again
		server               bool
	}{
		{3, 1, 2, 0, false}, {3, 2, 1, 12 * time.Second, false}, {3, 0, 2, time.Second, false}, {3, 1, 0, 3 * time.Second, true},
		{4, 3, 1, 0, false},
		{3, 0, 1, never, false}, {3, 1, 0, never, true},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			play(t, continent, func(s *scene) {
				options := func(slot int) Options {
					o := saving(t, uint64(slot), 260)
					o.Name = fmt.Sprint("P", slot)
					return o
				}
				room := Room{Seats: c.seats, Format: match.Format{Mode: sim.ModeArena}}
				if c.server {
					_, room.Server = s.serve()
				}
				all := []*player{s.hostRoom(options(0), room)}
				for slot := 1; slot < c.seats; slot++ {
					all = append(all, s.join(options(slot), all[0].Invite()))
					s.seated(all[slot])
				}
				s.reachFrame(200, all[0])
				s.crash(all[c.first])
				s.crash(all[c.second])
				s.wait(time.Second)
				all[c.first] = s.restart(all[c.first])
				back := all[c.first]
				if c.later == never {
					all = slices.Delete(all, c.second, c.second+1)
				} else {
					s.wait(c.later)
					all[c.second] = s.restart(all[c.second])
				}
				s.until("the end", 25*time.Second, func() bool {
					return !slices.ContainsFunc(all, func(p *player) bool { return len(p.results) == 0 })
				})
				wantAgreed(t, all...)
				r := wantRecorded(t, back.results[0])
				for slot, in := range r.Inputs(r.Last()) {
					if r.Last() != 260 || (in == sim.Gone) != (slot == c.second && c.later == never) || r.Names[slot] != fmt.Sprint("P", slot) {
						t.Fatalf("%q ended at frame %d on %v", r.Names, r.Last(), r.Inputs(r.Last()))
					}
				}
				if c.later != never {
					s.reachWithin(10*time.Second, party.Playing, all...)
				}
			})
		})
	}
}
