package matchfuzz

import (
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	recordings "github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/rollback"
)

// live puts a plant in a real match, where a step is not told why it is made.
func live(bug func(*machine, *step)) func(*sim.Rules, *sim.State, []sim.Input, *sim.Scratch) {
	var (
		w      world
		newest uint32
	)
	m := &machine{bug: bug}
	return func(rules *sim.Rules, s *sim.State, inputs []sim.Input, _ *sim.Scratch) {
		pass := rollback.PassRollback
		if s.Frame >= newest {
			pass, newest = rollback.PassFirst, s.Frame+1
		}
		m.rules = rules
		s.CopyTo(&w.State)
		m.Step(&w, inputs, int(s.Frame)+1, pass)
		w.CopyTo(s)
	}
}

func TestAPlantInALiveMatchLeavesAReportThatPointsAtIt(t *testing.T) {
	folder := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Minute)
		internet, line := virtualnet.New(t), virtualnet.Line{Delay: 90 * time.Millisecond, Loss: 0.03}
		options := func(name string, seed uint64) netplay.Options {
			return netplay.Options{
				Options: match.Options{Rules: builtin, Recordings: recordings.In(filepath.Join(folder, name))},
				Name:    name,
				Delay:   new(1),
				Bot:     &match.Bot{Seed: seed, Level: bot.Normal},
			}
		}
		sound, faulty := options("host", 1), options("guest", 2)
		faulty.Step = live(droppedCorrection)

		host := netplay.Host(internet.Machine(virtualnet.Public, line).Context(t.Context()), sound, netplay.Room{})
		for host.Phase() != party.Waiting && host.Phase() != party.Ended {
			time.Sleep(match.Frame)
			host.Poll(time.Now())
		}
		guest := netplay.Join(internet.Machine(virtualnet.Public, line).Context(t.Context()), faulty, host.Invite())
		var playing sync.WaitGroup
		playing.Go(func() { _ = guest.Run(t.Context()) })
		err := host.Run(t.Context())
		playing.Wait()
		if host.Match() == nil || host.Match().Result().Desync == nil {
			t.Fatalf("there was no desync: %v", err)
		}

		desync := host.Match().Result().Desync
		for file, wrong := range map[string]bool{"player1.bsr": false, "player2.bsr": true} {
			r, err := replay.Open(filepath.Join(desync.Folder, file))
			if err != nil {
				t.Fatal(err)
			}
			if d := r.Verify(); (d != nil) != wrong || wrong && (d.Frame != desync.Frame || len(d.Fields) == 0) {
				t.Errorf("%s verifies as %+v, and the desync was at frame %d", file, d, desync.Frame)
			}
		}
	})
}
