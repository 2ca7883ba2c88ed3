package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/adrg/xdg"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/testkit/processes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

const twoBots = "local --headless --player bot:1 --player bot:2 "

func TestLocalHeadless(t *testing.T) {
	atHome(t)
	whole := runLine(t.Context(), nil, twoBots+"--fighter VESPER --fighter brick --stage shrine --json").result(t)
	files, _ := filepath.Glob("data/backstep/replays/*.bsr")
	if whole.Winner == nil || len(files) != 1 {
		t.Fatalf("got %+v, recorded in %q", whole, files)
	}
	if o := runLine(t.Context(), nil, "replay verify --json "+files[0]); o.status != 0 || !strings.Contains(o.stdout, whole.Checksum) {
		t.Errorf("verifying gave %+v", o)
	}

	short := runLine(t.Context(), nil, "--json "+twoBots+"--frames 300 --record a.bsr")
	short.want(t, statusFine, "a.bsr")
	if r := short.result(t); r.Frames != 300 || r.Winner != nil {
		t.Errorf("got %+v", r)
	}
	if o := runLine(t.Context(), nil, "local --headless --player keys --player bot:2 --bot 1 --frames 300"); !strings.Contains(o.stdout, short.result(t).Checksum) {
		t.Errorf("--bot did not take the first seat: %+v", o)
	}

	if err := os.WriteFile("plain", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	xdg.DataHome = "plain"
	runLine(t.Context(), nil, twoBots+"--frames 1").want(t, statusFine, "Not recorded")
}

func TestALocalTeamWinsTogether(t *testing.T) {
	atHome(t)
	r := runLine(t.Context(), nil, twoBots+"--player bot:3 --player bot:4 --mode Arena --teams 1,2,2,1 --kos 2 --json").result(t)
	if !slices.Equal(r.Winners, []int{1, 4}) && !slices.Equal(r.Winners, []int{2, 3}) || *r.Winner != r.Winners[0] {
		t.Errorf("got %+v", r)
	}
}

func TestTheWindowGetsWhatWasAskedFor(t *testing.T) {
	atHome(t)
	ask := func(line string) (request launch.Request) {
		runLine(t.Context(), func(_ context.Context, r launch.Request) error { request = r; return nil }, line).want(t, statusFine, "")
		return request
	}
	if r := ask(""); r.Screen != launch.Title || r.Options.Rules == nil || r.Options.Recordings == nil {
		t.Errorf("by default: %+v", r)
	}
	recording := filepath.Join(processes.Root(), "internal/testkit/golden/testdata/v1/content-duel.bsr")
	if r := ask("replay watch " + recording); r.Screen != launch.Replay || r.Options.Rules.Hash() != content.Builtin().Hash() || r.Options.Recordings == nil {
		t.Errorf("what is played after a replay: %+v", r)
	}
	r := ask("host --listen 127.0.0.1:9 --room ABCD --bot 0 --delay 0 --fighter halo --stage harbour --name Ann")
	if o := r.Options; r.Screen != launch.Host || r.Room.Listen != "127.0.0.1:9" || r.Room.Code != "ABCD" ||
		o.Bot == nil || o.Delay == nil || o.Rules.Characters[o.Fighter].ID != "halo" || o.Rules.Stages[o.Stage].ID != "harbour" || o.Name != "Ann" {
		t.Errorf("host: %+v", r)
	}
	if r := ask("join 127.0.0.1:9/r/abcd"); r.Screen != launch.Join || r.Invite != "http://127.0.0.1:9/r/ABCD" || r.Options.Bot != nil || r.Options.Delay != nil {
		t.Errorf("join: %+v", r)
	}
	r = ask("local --player pad --player keys2 --fighter brick --delay 2")
	if r.Screen != launch.Local || !slices.Equal(r.Players, []launch.Player{{Device: launch.Pad}, {Device: launch.Keys2}}) ||
		r.Options.LocalDelay != 2 || r.Options.Rules.Characters[r.Setup.Players[1].Character].ID != "brick" {
		t.Errorf("local: %+v", r)
	}
}

// hostAndJoin runs the two commands over real pion, on a simulated internet in
// virtual time. The guest's window is headless too, and has the step given.
func hostAndJoin(t *testing.T, hostFlags, joinFlags string, interruptAfter time.Duration, step func(*sim.Rules, *sim.State, []sim.Input, *sim.Scratch)) (host, guest outcome) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet, line := virtualnet.New(t), virtualnet.Line{Delay: 45 * time.Millisecond, Loss: 0.02}
		a, b := internet.Machine(virtualnet.Public, line), internet.Machine(virtualnet.Public, line)
		ctx, interrupt := context.WithCancel(a.Context(t.Context()))
		defer time.AfterFunc(interruptAfter, interrupt).Stop()
		var running sync.WaitGroup
		running.Go(func() { host = runLine(ctx, nil, "host --room TEST --headless --bot 1 --json "+hostFlags) })
		time.Sleep(time.Second)
		guest = runLine(b.Context(t.Context()), func(ctx context.Context, r launch.Request) error {
			r.Options.Step = step
			return netplay.Join(ctx, r.Options, r.Invite).Run(ctx)
		}, fmt.Sprintf("join http://%s:7777/r/%s --bot 2 --json", a.IP(), joinFlags))
		running.Wait()
	})
	return host, guest
}

func TestOnlineStatuses(t *testing.T) {
	atHome(t)
	t.Run("fine", func(t *testing.T) {
		host, guest := hostAndJoin(t, "--record a.bsr", "TEST --headless --frames 200 --record b.bsr", time.Hour, nil)
		host.want(t, statusFine, "/r/TEST")
		guest.want(t, statusFine, "")
		if a, b := host.result(t), guest.result(t); a.Frames != 200 || a.Checksum != b.Checksum || a.Desync != nil {
			t.Errorf("got %+v and %+v", a, b)
		}
		runLine(t.Context(), nil, "replay diff a.bsr b.bsr").want(t, statusFine, "")
	})
	t.Run("wrong code", func(t *testing.T) {
		host, guest := hostAndJoin(t, "", "OOPS --headless", 5*time.Second, nil)
		host.want(t, statusInterrupted, "")
		guest.want(t, statusNetwork, "no room with that code")
	})
	t.Run("interrupted", func(t *testing.T) {
		host, guest := hostAndJoin(t, "--record c.bsr", "TEST --headless", 10*time.Second, nil)
		host.want(t, statusInterrupted, "")
		guest.want(t, statusNetwork, "the host left")
		if o := runLine(t.Context(), nil, "replay verify --json c.bsr"); !strings.Contains(o.stdout, `"complete":true`) || !strings.Contains(o.stdout, host.result(t).Checksum) {
			t.Errorf("verifying gave %+v", o)
		}
	})
	t.Run("other content", func(t *testing.T) {
		if _, err := content.Export("mod"); err != nil {
			t.Fatal(err)
		}
		halo, err := os.ReadFile("mod/halo.toml")
		if err == nil {
			err = os.WriteFile("mod/ghost.toml", bytes.Replace(halo, []byte(`"halo"`), []byte(`"ghost"`), 1), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		host, guest := hostAndJoin(t, "--content mod", "TEST --headless", 10*time.Second, nil)
		host.want(t, statusNetwork, `they lack fighter "ghost"`)
		guest.want(t, statusNetwork, `you lack fighter "ghost"`)
	})
	t.Run("desync", func(t *testing.T) {
		host, guest := hostAndJoin(t, "--record d.bsr", "TEST", time.Hour, func(r *sim.Rules, s *sim.State, in []sim.Input, scratch *sim.Scratch) {
			if sim.Step(r, s, in, scratch); s.Frame == 90 {
				s.Fighters[0].Health--
			}
		})
		for _, o := range []outcome{host, guest} {
			o.want(t, statusDifferent, "out of sync at frame 90")
			if o.result(t); !strings.Contains(o.stdout, `"desync":{"frame":90,"fields":[{"field":"fighter[0].health","a":`) {
				t.Errorf("got %s", o.stdout)
			}
		}
		runLine(t.Context(), nil, "replay diff d-desync/player1.bsr d-desync/player2.bsr").want(t, statusDifferent, "")
	})
}
