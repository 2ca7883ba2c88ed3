//go:build !js

package app

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/title"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/testkit/mockrouter"
	"github.com/backstep-game/backstep/render"
)

func TestTourOnlineArena(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest := two.host, two.guest
		host.pick("Arena")
		host.set("Player 2", "Friend online")
		host.set("Player 3", "Friend online")
		host.set("Teams", "1+2  vs  3+4")
		host.set("KOs to win", "1")
		host.pick("Start")
		invite := host.inviteOnceOpen()
		guest.pick("Play online", "Join with an invite")
		guest.write(invite)
		guest.enter(1)
		host.await("Waiting for 1 more")
		third := two.add(launch.Request{Screen: launch.Join, Invite: invite}, nil)
		everyone := []*player{host, guest, third}
		for _, p := range everyone {
			reach[*selection.Screen](p)
		}
		third.tap(input.KeyD, input.KeyEnter)
		host.wait(30)
		guest.look("arena-select-online")
		guest.enter(1)
		host.tap(input.KeyEnter, input.KeyA, input.KeyEnter)

		m := reach[*fight.Screen](host).Match
		setup, want := reach[*fight.Screen](third).Match.Setup(), []sim.Player{{Team: 1}, {Team: 1}, {Character: 1, Team: 2}, {Character: 3, Team: 2}}
		if !slices.Equal(setup.Players, want) || setup.RoundsToWin != 1 || setup.Stage != builtin.StagesFor(sim.ModeArena)[2] {
			host.Fatalf("the set-up is %+v", setup)
		}
		host.spar(m, 0, 200, host.holdKeys)
		host.look("arena-online")
		host.spar(m, 0, 1<<20, host.holdKeys)
		for _, p := range everyone {
			reach[*fight.Results](p)
			if theirs := p.match(); theirs.Checksum() != m.Checksum() || !theirs.Result().Decided {
				p.Fatalf("the results are %+v and %+v", m.Result(), theirs.Result())
			}
		}
		guest.enter(1)
		third.enter(1)
		host.wait(30)
		host.look("arena-results-online")
		host.sees("2 of 3 want a rematch")
		host.enter(1)

		// The rest play on without one who leaves.
		m = reach[*fight.Screen](host).Match
		host.wait(100)
		third.tap(input.KeyEscape)
		third.pick("Leave", "Leave")
		host.until("the third to be gone", func() bool { return m.Confirmed().Fighters[2].Control.Held&sim.Gone != 0 })
		at[*fight.Screen](host)
		at[*fight.Screen](guest)
	})
}

func TestTourTwoCouchesOnline(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest := two.host, two.guest
		host.pick("Arena")
		host.set("Player 2", "Player 2's keys")
		host.set("Player 3", "Friend online")
		host.set("Player 4", "Friend online")
		host.set("Teams", "1+2  vs  3+4")
		host.pick("Start")
		invite := host.inviteOnceOpen()
		host.await("Waiting for 2 more")
		host.look("couch-host-waiting")
		guest.pick("Play online", "Join with an invite")
		guest.write(invite)
		guest.enter(1)
		guest.await("Waiting for 1 more")
		guest.moveTo("Players here")
		guest.look("couch-guest-waiting")
		guest.tap(input.KeyArrowRight)
		reach[*selection.Screen](host)
		reach[*selection.Screen](guest)
		guest.tap(input.KeyArrowRight, input.KeyD, input.KeyD, input.KeyD)
		host.wait(30)
		guest.look("couch-select")
		guest.enter(2)
		host.enter(3)

		m := reach[*fight.Screen](host).Match
		if want := []sim.Player{{Team: 1}, {Character: 1, Team: 1}, {Character: 3, Team: 2}, {Character: 2, Team: 2}}; !slices.Equal(m.Setup().Players, want) {
			host.Fatalf("the set-up is %+v", m.Setup())
		}
		host.wait(200)
		host.holdKeys(sim.Down)
		guest.reading.Held[input.KeyArrowLeft] = true
		host.wait(30)
		guest.look("couch-fight")
		for slot, want := range []sim.Input{sim.Down, 0, 0, sim.Left} {
			if held := m.Confirmed().Fighters[slot].Control.Held; held != want {
				host.Errorf("slot %d holds %v, want %v", slot, held, want)
			}
		}
	})
}

func TestTourSpectator(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		host, watcher := two.host, two.add(launch.Request{}, nil)
		invite := two.meet()
		m, _ := two.begin()
		host.spar(m, 0, 300, host.holdKeys)

		watcher.pick("Play online", "Join with an invite")
		watcher.write(invite)
		watcher.tap(input.KeyArrowUp, input.KeyArrowLeft)
		watcher.look("join-watch")
		watcher.enter(1)
		seen := reach[*fight.Screen](watcher).Match
		host.spar(m, 0, 100, host.holdKeys)
		if watcher.look("spectator"); at[*fight.Screen](watcher).View.Frame.Net != (render.Net{}) {
			watcher.Error("a spectator is shown an input delay")
		}
		host.look("watched")
		host.sees("1 watching")
		watcher.tap(input.KeyEscape)
		watcher.pick("Move list")
		watcher.tap(input.KeyEscape, input.KeyEscape)

		host.spar(m, 0, 1<<20, host.holdKeys)
		watcher.seesWinner(0)
		if seen.Checksum() != m.Checksum() {
			host.Fatalf("the spectator saw %+v", seen.Result())
		}
		host.wait(30)
		watcher.look("spectator-results")
		host.enter(1)
		two.guest.enter(1)
		if reach[*fight.Screen](watcher).Match == seen {
			host.Error("the spectator missed the rematch")
		}
		watcher.tap(input.KeyEscape)
		watcher.pick("Leave")
		at[*title.Screen](watcher)
		host.until("nobody to be watching", func() bool { return !host.shows(" watching") })
		at[*fight.Screen](host)
	})
}

func TestTourRejoinAfterACrash(t *testing.T) {
	for _, who := range []string{"guest", "host", "host-on-a-server"} {
		t.Run(who, func(t *testing.T) {
			connect(t, launch.Request{}, launch.Request{}, func(two pair) {
				crashed, other := two.host, two.guest
				if who == "guest" {
					crashed, other = two.guest, two.host
				}
				if who == "host-on-a-server" {
					two.host.game.online.Here.Server = two.serve()
				}
				other.shell.Settings.Timeout = settings.MinTimeout
				two.meet()
				two.begin()
				m, slot := other.match(), 1
				if who == "guest" {
					slot = 0
				}
				other.spar(m, slot, 300, other.holdKeys)

				restart := two.crash(crashed)
				other.wait(2 * sim.FrameRate)
				stopped := m.Confirmed().Frame
				if other.countdown() == 0 {
					other.Error("there is no countdown")
				}

				again := restart()
				again.wait(2)
				if again.find(`Finding the others (\d+) Esc Give up`) == "" { // with no question, and no menu
					again.Errorf("the screen says %q", again.text())
				}
				if who == "host" {
					again.look("rejoining")
				}
				again.shell.Loading = true // as on a slow machine
				held := m.State().Frame
				other.until("a new countdown", func() bool { return strings.Contains(other.shell.Console.Text(), "has started again") })
				greeted := time.Now().Add(-200 * time.Millisecond) // before the hello was sent
				if who == "host-on-a-server" {                     // The recording is slow to come, and the countdown runs meanwhile.
					again.running = false
					other.wait(5 * sim.FrameRate / 2)
					again.running = true
				}
				theirs := reach[*fight.Screen](again).Match
				other.until("the hold's end", func() bool { return time.Since(greeted) >= 3*time.Second })
				if m.State().Frame != held {
					other.Errorf("the match went from frame %d to %d behind the loading screen", held, m.State().Frame)
				}
				if other.wait(3 * sim.FrameRate / 2); m.State().Frame == held {
					other.Error("a long load is waited for until the seat is lost")
				}
				again.load()
				other.spar(m, slot, 1<<20, other.holdKeys)
				if reach[*fight.Results](again); theirs.Checksum() != m.Checksum() || !m.Result().Decided || m.Confirmed().Frame <= stopped {
					other.Errorf("the results are %+v and %+v", m.Result(), theirs.Result())
				}
			})
		})
	}
}

func TestOnlineSettingsReachTheRoom(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host := two.host
		change := func(label, value string) {
			host.pick("Settings")
			host.set(label, value)
			host.tap(input.KeyEscape)
		}
		change("Hide my address", "On")
		host.pick("Play online", "Invite a friend")
		host.isTold(failure.BadInput, "host on a server")
		host.shell.ToTitle()
		change("Hide my address", "Off")
		change("Wait for a silent player", "30 seconds")
		change("Input delay online", "5 frames")
		two.meet()
		m, _ := two.begin()
		host.wait(60)
		two.guestMachine.SetDown(true)
		host.wait(2 * sim.FrameRate)
		if left := host.countdown(); left < 28 || left > 29 || m.Stats().Delay != 5 {
			host.Errorf("the countdown is at %d, and the delay is %d", left, m.Stats().Delay)
		}
		two.guestMachine.SetDown(false)
		host.until("the countdown to go", func() bool { return host.countdown() == 0 })
	})
}

func TestTourRouterIsAskedOnlyWhenBidden(t *testing.T) {
	var router mockrouter.Router
	router.Off.Store(true)
	p := sitAt(router.Start(t), t, t.TempDir(), launch.Request{Screen: launch.Host, Room: netplay.Room{Listen: "127.0.0.1:0"}})
	p.frame = func() {
		time.Sleep(time.Millisecond)
		p.tick(time.Now())
	}
	p.inviteOnceOpen()
	if p.look("host-local"); !p.shows("only on your own network") || router.Requests.Load() != 0 {
		t.Errorf("the router was asked %d times, and the screen says %q", router.Requests.Load(), p.text())
	}
	p.pick("Open my router's port")
	p.until("the refusal", func() bool { return !p.shows("Asking your router") })
	if p.look("host-refused"); p.find(`/r/\S+ (.*router.*) Waiting for`) == "" || p.shows("only on your own network") || router.Requests.Load() == 0 {
		t.Errorf("the router was asked %d times, and the screen says %q", router.Requests.Load(), p.text())
	}

	router.Off.Store(false)
	p.pick("Open my router's port")
	p.await("opened the port")
	p.look("host-opened")
	if p.enter(1); p.focus() != "Copy the invite" || !strings.HasPrefix(<-p.copied, "http://203.0.113.7:") {
		t.Errorf("%q has the focus in %q", p.focus(), p.text())
	}
}
