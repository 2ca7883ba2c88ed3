//go:build !js

package netplay

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// court is a server that referees, and records into a folder.
type court struct {
	*signaling.Server
	machine *virtualnet.Machine
	referee *Referee
	dir     string
	disk    func(*os.File) (io.WriteCloser, error)
}

func (s *scene) openCourt(line virtualnet.Line) *court {
	c := &court{machine: s.internet.Machine(virtualnet.Public, line), dir: s.TempDir()}
	ctx, matches := c.machine.Context(s.Context()), 0
	var err error
	if c.Server, err = signaling.Listen(ctx, ":7777", signaling.Config{}); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = c.Close() })
	archive := func(string, bool) (string, io.WriteCloser, error) {
		matches++
		name := fmt.Sprint(matches, recording.Extension)
		file, err := os.Create(filepath.Join(c.dir, name))
		if c.disk != nil {
			disk, err := c.disk(file)
			return name, disk, err
		}
		return name, file, err
	}
	c.referee = NewReferee(Options{Options: match.Options{Rules: builtin}}, archive, slog.New(slog.DiscardHandler))
	if err := netp2p.Referee(c.Server, netp2p.RefereeConfig{MaxRooms: 1}, c.referee.Run); err != nil {
		s.Fatal(err)
	}
	return c
}

func (c *court) room(seats int) Room {
	room := Room{Server: c.URL(), Referee: true, Seats: seats}
	if seats > 2 {
		room.Format.Mode = sim.ModeArena
	}
	return room
}

// wantRuled checks a player's result against the server's own recording.
func (c *court) wantRuled(t *testing.T, result match.Result) *replay.Replay {
	t.Helper()
	name, linked := strings.CutPrefix(result.WatchURL, c.URL()+"/?replay=")
	if !linked || result.Route != "referee" {
		t.Fatalf("%+v", result)
	}
	result.Recording, result.RecordingErr = filepath.Join(c.dir, name), nil
	return wantRecorded(t, result)
}

func (s *scene) refereed(c *court, options ...Options) []*player {
	s.Helper()
	all := []*player{s.hostRoom(options[0], c.room(len(options)))}
	for _, o := range options[1:] {
		all = append(all, s.join(o, all[0].Invite()))
		s.seated(all[len(all)-1])
	}
	return all
}

func TestARefereedDuelFromSelectToRematch(t *testing.T) {
	play(t, continent, func(s *scene) {
		c := s.openCourt(continent)
		all := s.refereed(c, Options{Options: match.Options{Frames: 120}, Name: "Ana"}, Options{Options: match.Options{Recordings: recorder.In(t.TempDir())}, Name: "Bo\x1b[2J"})
		host, guest := all[0], all[1]
		watcher := s.spectate(host)
		s.reach(party.Selecting, all...)
		stage := host.Stages()[1]
		host.PickStage(stage)
		guest.Pick(0, 2, 0)
		guest.SetReady(true)
		s.wait(2 * time.Second)
		if seat := host.Seat(1); !seat.Ready || seat.Fighter != 2 || seat.Name != "Bo[2J" || seat.RTT < 80*time.Millisecond ||
			guest.Stage() != stage || !guest.Refereed() || guest.Watchers() != 1 {
			t.Fatalf("the host sees %+v, and the guest stage %d and %d watchers", seat, guest.Stage(), guest.Watchers())
		}
		host.SetReady(true)
		host.input = sim.Right
		s.reach(party.Finished, host, guest, watcher)
		wantAgreed(t, host, guest, watcher)
		wantRecorded(t, guest.results[0])
		r := c.wantRuled(t, guest.results[0])
		if r.Last() != 120 || r.Setup.Stage != stage || r.Setup.Players[1].Character != 2 || r.Names[0] != "Ana" || r.Inputs(100)[0] != sim.Right {
			t.Errorf("the server played %+v", r.Header)
		}
		if route := watcher.results[0].Route; route != "referee" {
			t.Errorf("the spectator's route is %s", route)
		}

		// One wants a rematch and the other the select screen, so both go there.
		host.SetReady(true)
		guest.BackToSelect()
		s.reach(party.Selecting, all...)
		host.SetReady(true)
		guest.SetReady(true)
		s.until("the rematch", time.Minute, func() bool { return len(host.results) == 2 && len(guest.results) == 2 })
		c.wantRuled(t, wantAgreed(t, all...))

		host.CloseAndWait()
		s.wantFailure(guest, time.Second, "Ana left")
		s.wantFailure(watcher, time.Second, "Ana left")
		s.until("the room to close", 5*time.Second, func() bool { return c.Stats().RefereedRooms == 0 })
	})
}

// The server's own line loses a tenth of what it sends to anyone, since virtualnet's
// lines are the sender's.
func TestOneDreadfulLinkStallsNobodyElse(t *testing.T) {
	const frames = 15 * sim.FrameRate
	play(t, lan, func(s *scene) {
		c := s.openCourt(virtualnet.Line{Delay: 15 * time.Millisecond, Loss: 0.1})
		lines := []virtualnet.Line{lan, {Delay: 15 * time.Millisecond}, continent, {Delay: 285 * time.Millisecond, Loss: 0.1}}
		var all []*player
		for i, line := range lines {
			all = append(all, s.addOn(s.internet.Machine(virtualnet.Symmetric, line), robot(t, uint64(i), frames), func(p *player, o Options) *Party {
				if i == 0 {
					return Host(p.machine.Context(s.Context()), o, c.room(4))
				}
				return Join(p.machine.Context(s.Context()), o, all[0].Invite())
			}))
			s.seated(all[i])
		}
		s.reach(party.Playing, all...)
		time.AfterFunc(4*time.Second, func() { all[3].machine.SetDown(true) })
		time.AfterFunc(9*time.Second, func() { all[3].machine.SetDown(false) })
		if err := errors.Join(s.runAll()...); err != nil {
			t.Fatal(err)
		}
		if r := c.wantRuled(t, wantAgreed(t, all...)); r.Last() != frames {
			t.Errorf("%d frames", r.Last())
		}
		for slot, p := range all {
			r := p.results[0]
			t.Logf("slot %d: round trip %.0f ms, %d of %d ticks stalled, %d inputs overruled", slot, r.RTTMillis, r.StalledTicks, r.Ticks, p.Match().Stats().Overruled)
			if slot < 3 && r.StalledTicks > 0 || slot == 3 && (r.StalledTicks < 240 || r.StalledTicks > 420) || len(r.Repairs) > 0 {
				t.Errorf("slot %d: %+v", slot, r)
			}
			wantRecorded(t, r)
		}
	})
}

func TestTheRefereePlaysTheBotsAndSpectatorsComeLate(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		room := c.room(2)
		room.Format = match.Format{Mode: sim.ModeArena, Bots: []match.CPU{{Level: bot.Hard, Fighter: 1}, {Fighter: 2}}, Teams: []uint8{1, 1, 2, 2}}
		host := s.hostRoom(robot(t, 1, 400), room)
		guest := s.join(robot(t, 2, 0), host.Invite())
		s.reachFrame(150, guest)
		watcher := s.spectate(host)
		s.reach(party.Finished, host, guest, watcher)
		r := c.wantRuled(t, wantAgreed(t, host, guest, watcher))
		pressed := sim.Input(0)
		for frame := 1; frame <= r.Last(); frame++ {
			pressed |= r.Inputs(frame)[3]
		}
		if seat := guest.Seat(3); pressed == 0 || !seat.Bot || seat.Team != 2 || wantRecorded(t, watcher.results[0]).First() < 150 {
			t.Errorf("the last bot is %+v, and pressed %v", seat, pressed)
		}
	})
}

func TestAWrongGameIsRepairedAndTold(t *testing.T) {
	const slip = 200
	play(t, continent, func(s *scene) {
		c, faulty := s.openCourt(continent), robot(t, 2, 0)
		faulty.Step = func(rules *sim.Rules, state *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
			if sim.Step(rules, state, inputs, scratch); state.Frame == slip {
				state.Fighters[0].Health -= 500
			}
		}
		all := s.refereed(c, robot(t, 1, 400), faulty)
		s.reachFrame(slip+sim.FrameRate, all[0])
		repairs := all[1].Match().Repairs()
		if len(repairs) != 1 || len(repairs[0].Fields) != 1 || repairs[0].Fields[0].Field != "fighter[0].health" ||
			!strings.Contains(report.Plain(repairs[0].Report), "fighter[0].health") {
			t.Fatalf("a second later: %+v", repairs)
		}
		if !slices.ContainsFunc(all[1].Log(), func(l Line) bool { return strings.HasSuffix(l.Text, ": fighter[0].health") }) {
			t.Errorf("the log is %v", all[1].Log())
		}
		s.reach(party.Finished, all...)
		c.wantRuled(t, wantAgreed(t, all...))
		if r := wantRecorded(t, all[1].results[0]); r.First() != repairs[0].Frame || len(all[0].results[0].Repairs) > 0 || len(all[1].results[0].Repairs) != 1 {
			t.Errorf("its recording goes on from frame %d", r.First())
		}
	})
}

func TestAGameThatIsAlwaysWrongStillGetsTheResult(t *testing.T) {
	play(t, clean, func(s *scene) {
		c, dir, faulty := s.openCourt(lan), t.TempDir(), robot(t, 2, 0)
		faulty.Recordings = recorder.In(dir)
		faulty.Step = func(rules *sim.Rules, state *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
			if sim.Step(rules, state, inputs, scratch); state.Frame%30 == 0 {
				state.Random++
			}
		}
		all := s.refereed(c, robot(t, 1, 360), faulty)
		s.reach(party.Finished, all...)
		c.wantRuled(t, wantAgreed(t, all...))
		files, _ := os.ReadDir(dir)
		if r := all[1].results[0]; len(files) != recorder.MaxParts || len(r.Repairs) != maxRepairs || r.RecordingErr == nil {
			t.Errorf("%d files, %d repairs, %v", len(files), len(r.Repairs), r.RecordingErr)
		}
	})
}

func TestACrashedGameReturnsToARefereedMatch(t *testing.T) {
	for crashed, away := range []time.Duration{time.Second, 11 * time.Second} {
		play(t, continent, func(s *scene) {
			c := s.openCourt(continent)
			all := s.refereed(c, saving(t, 1, 1100), saving(t, 2, 0))
			old, other := all[crashed], all[1-crashed]
			s.reachFrame(100, old)
			s.crash(old)
			s.wait(away)
			stranger := s.join(Options{}, other.Invite())
			s.wantFailure(stranger, 5*time.Second, "full")
			back := s.restart(old)
			s.reachWithin(20*time.Second, party.Finished, back, other)
			result := wantAgreed(t, back, other)
			c.wantRuled(t, result)
			if r := wantRecorded(t, result); (r.First() > 0) != (away > 10*time.Second) || result.Recording == old.recordingFile() || other.results[0].StalledTicks > 0 {
				t.Errorf("%s starts at frame %d, and the other player has %+v", result.Recording, r.First(), other.results[0])
			}
			s.reachWithin(10*time.Second, party.Playing, back, other)
		})
	}
}

func TestWhatARefereeSendsAClient(t *testing.T) {
	const most, seconds = 8_000, 10
	for _, seats := range []int{2, 4} {
		play(t, clean, func(s *scene) {
			c := s.openCourt(clean)
			var options []Options
			for seat := range seats {
				options = append(options, robot(t, uint64(seat), 0))
			}
			p := s.refereed(c, options...)[0]
			s.reachFrame(120, p)
			down, up := c.machine.Sent(), p.machine.Sent()
			s.wait(seconds * time.Second)
			rate := func(now, before virtualnet.Traffic, clients int) virtualnet.Traffic {
				return virtualnet.Traffic{Datagrams: (now.Datagrams - before.Datagrams) / seconds / clients, Bytes: (now.Bytes - before.Bytes) / seconds / clients}
			}
			down, up = rate(c.machine.Sent(), down, seats), rate(p.machine.Sent(), up, 1)
			t.Logf("%d players, a second: to each %+v, from each %+v", seats, down, up)
			if down.Bytes > most || down.Bytes < most/2 || up.Bytes > most || down.Datagrams > 65 || up.Datagrams > 65 {
				t.Errorf("to each %+v, from each %+v", down, up)
			}
		})
	}
}

func TestARefereeAndALaterRelease(t *testing.T) {
	play(t, clean, func(s *scene) {
		c := s.openCourt(lan)
		host := s.hostRoom(robot(t, 1, 60), c.room(2))
		for words, change := range map[string]int{theyUpdate: 1, youUpdate: -1} {
			other := pretend(func(v *protocol.Versions) { v.Sim += change }, func() *player { return s.join(Options{}, host.Invite()) })
			s.wantFailure(other, 5*time.Second, "the referee "+words)
			s.wait(3 * time.Second)
		}
		guest := s.join(robot(t, 2, 0), host.Invite())
		s.reachFrame(10, guest)
		guest.say(t, rooms.RefereeSeat, novelty)
		s.reach(party.Finished, host, guest)
		if r := c.wantRuled(t, wantAgreed(t, host, guest)); r.Inputs(60)[1] == sim.Gone {
			t.Error("a message of a new kind cost the guest its seat")
		}
	})
}

func TestTheCountdownUnderARefereeIsItsOwn(t *testing.T) {
	play(t, clean, func(s *scene) {
		patient := robot(t, 2, 0)
		patient.Timeout = time.Minute
		all := s.refereed(s.openCourt(lan), robot(t, 1, 0), patient)
		s.reachFrame(30, all[1])
		all[1].machine.SetDown(true)
		s.wait(5 * time.Second)
		if left := all[1].Match().Stats().Remaining; left.Round(time.Second) != 10*time.Second {
			t.Errorf("after 5 s the countdown is at %v", left)
		}
		s.until("its end", 10*time.Second+match.Frame, func() bool { return all[1].Phase() == party.Ended })
		wantSentence(t, all[1].Err(), "nothing came for 15 s")
	})
}
