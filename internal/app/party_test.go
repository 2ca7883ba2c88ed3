//go:build !js

package app

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/render"
	"github.com/backstep-game/backstep/internal/testkit/mockrouter"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func TestTourOnlineArena(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest := two.host, two.guest
		host.pick(&at[*title](host).menu, "Arena")
		plan := &at[*arenaScreen](host).menu
		host.set(plan, "Player 2", "Friend online")
		host.set(plan, "Player 3", "Friend online")
		host.set(plan, "Teams", "1+2  vs  3+4")
		host.set(plan, "KOs to win", "1")
		host.pick(plan, "Start")
		invite := host.inviteOnceOpen()
		guest.pick(&at[*title](guest).menu, "Join online")
		guest.write(invite)
		guest.enter(1)
		host.until("one to go", func() bool { return at[*room](host).status() == "Waiting for 1 more" })
		third := two.add(launch.Request{Screen: launch.Join, Invite: invite}, nil)
		everyone := []*player{host, guest, third}
		for _, p := range everyone {
			reach[*selectScreen](p)
		}
		third.tap(input.KeyD, input.KeyEnter)
		host.wait(30)
		guest.look("arena-select-online")
		guest.enter(1)
		host.tap(input.KeyEnter, input.KeyA, input.KeyEnter)

		m := reach[*fight](host).match
		setup, want := reach[*fight](third).match.Setup(), []sim.Player{{Team: 1}, {Team: 1}, {Character: 1, Team: 2}, {Character: 3, Team: 2}}
		if !slices.Equal(setup.Players, want) || setup.RoundsToWin != 1 || setup.Stage != builtin.StagesFor(sim.ModeArena)[2] {
			host.Fatalf("the set-up is %+v", setup)
		}
		host.spar(m, 0, 200, host.holdKeys)
		host.look("arena-online")
		host.spar(m, 0, 1<<20, host.holdKeys)
		for _, p := range everyone {
			if theirs := reach[*results](p).fight.match; theirs.Checksum() != m.Checksum() || !theirs.Result().Decided {
				p.Fatalf("the results are %+v and %+v", m.Result(), theirs.Result())
			}
		}
		guest.enter(1)
		third.enter(1)
		host.wait(30)
		host.look("arena-results-online")
		if news := at[*results](host).fight.room.rematchNews(); news != "2 of 3 want a rematch" {
			host.Errorf("the host reads %q", news)
		}
		host.enter(1)

		// The rest play on without one who leaves.
		m = reach[*fight](host).match
		host.wait(100)
		third.tap(input.KeyEscape)
		third.pick(&at[pauseMenu](third).menu, "Leave")
		third.pick(&at[*dialog](third).menu, "Leave")
		host.until("the third to be gone", func() bool { return m.Confirmed().Fighters[2].Control.Held&sim.Gone != 0 })
		at[*fight](host)
		at[*fight](guest)
	})
}

func TestTourSpectator(t *testing.T) {
	online(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		host, watcher := two.host, two.add(launch.Request{}, nil)
		two.meet()
		m, _ := two.begin()
		room := at[*fight](host).room
		host.spar(m, 0, 300, host.holdKeys)

		watcher.pick(&at[*title](watcher).menu, "Join online")
		watcher.write(room.party.Invite())
		watcher.tap(input.KeyArrowUp, input.KeyArrowLeft)
		watcher.look("join-watch")
		watcher.enter(1)
		seen := reach[*fight](watcher).match
		host.spar(m, 0, 100, host.holdKeys)
		if watcher.look("spectator"); at[*fight](watcher).view.frame.Net != (render.Net{}) {
			watcher.Error("a spectator is shown an input delay")
		}
		if host.look("watched"); room.party.Watchers() != 1 {
			host.Errorf("%d are watching", room.party.Watchers())
		}
		watcher.tap(input.KeyEscape)
		watcher.pick(&at[pauseMenu](watcher).menu, "Move list")
		watcher.tap(input.KeyEscape, input.KeyEscape)

		host.spar(m, 0, 1<<20, host.holdKeys)
		if reach[*results](watcher).winner != 0 || seen.Checksum() != m.Checksum() {
			host.Fatalf("the spectator saw %+v", seen.Result())
		}
		host.wait(30)
		watcher.look("spectator-results")
		host.enter(1)
		two.guest.enter(1)
		if reach[*fight](watcher).match == seen {
			host.Error("the spectator missed the rematch")
		}
		watcher.tap(input.KeyEscape)
		watcher.pick(&at[pauseMenu](watcher).menu, "Leave")
		at[*title](watcher)
		host.until("an empty gallery", func() bool { return room.party.Watchers() == 0 })
		at[*fight](host)
	})
}

func TestTourRejoinAfterACrash(t *testing.T) {
	for _, who := range []string{"guest", "host", "host-on-a-server"} {
		t.Run(who, func(t *testing.T) {
			seats, left := t.TempDir(), t.TempDir()
			online(t, launch.Request{}, launch.Request{}, func(two pair) {
				crashed, machine, other := two.host, two.hostMachine, two.guest
				if who == "guest" {
					crashed, machine, other = two.guest, two.guestMachine, two.host
				}
				crashed.app.request.Options.SeatDir = seats
				if who == "host-on-a-server" {
					two.host.app.request.Room.Server = two.serve()
				}
				other.app.settings.Value.Timeout = settings.MinTimeout
				two.meet()
				two.begin()
				m, slot := at[*fight](other).match, at[*fight](other).slots[0]
				other.spar(m, slot, 300, other.holdKeys)

				// A crash says no goodbye, and leaves the seat's file without its lock.
				machine.Crash()
				crashed.running = false
				if err := os.CopyFS(left, os.DirFS(seats)); err != nil {
					other.Fatal(err)
				}
				other.wait(2 * sim.FrameRate)
				stopped := m.Confirmed().Frame
				if at[*fight](other).countdown() == 0 {
					other.Error("there is no countdown")
				}

				again := two.add(launch.Request{Options: match.Options{SeatDir: left}}, machine)
				again.look("rejoin")
				again.app.loading = true // as on a slow machine
				again.pick(&at[*dialog](again).menu, "Rejoin the match")
				if wait := at[*room](again); wait.status() != "Finding the others" || len(wait.menu.Items) != 0 {
					again.Errorf("the screen says %q, with %d things to do", wait.status(), len(wait.menu.Items))
				}
				if who == "host" {
					again.look("rejoining")
				}
				again.app.loading = true
				party, held := at[*room](again).party, m.State().Frame
				other.until("a new countdown", func() bool { return strings.Contains(other.app.log.Text(), "has started again") })
				if who == "host-on-a-server" { // The recording is slow to come, and the countdown runs meanwhile.
					again.running = false
					other.wait(5 * sim.FrameRate / 2)
					again.running = true
				}
				theirs := reach[*fight](again).match
				other.until("the hold's end", func() bool { return time.Since(party.GreetedAt()) >= 3*time.Second })
				if m.State().Frame != held {
					other.Errorf("the match went from frame %d to %d behind the loading screen", held, m.State().Frame)
				}
				if other.wait(3 * sim.FrameRate / 2); m.State().Frame == held {
					other.Error("a long load is waited for until the seat is lost")
				}
				if who == "guest" && display == nil { // a real window draws outside virtual time
					again.app.art = render.NewArt()
					if again.load(); again.app.art.Progress() == 1 {
						again.Error("the match was not shown until all other art was painted")
					}
					again.app.art = sharedArt
				}
				again.load()
				other.spar(m, slot, 1<<20, other.holdKeys)
				if reach[*results](again); theirs.Checksum() != m.Checksum() || !m.Result().Decided || m.Confirmed().Frame <= stopped {
					other.Errorf("the results are %+v and %+v", m.Result(), theirs.Result())
				}
			})
		})
	}
}

func TestOnlineSettingsReachTheRoom(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host := two.host
		change := func(label, value string) {
			host.pick(&at[*title](host).menu, "Settings")
			host.set(&at[*settingsScreen](host).menu, label, value)
			host.tap(input.KeyEscape)
		}
		change("Hide my address", "On")
		host.pick(&at[*title](host).menu, "Host online")
		if text := reach[*dialog](host).text; !strings.Contains(text, "host on a server") {
			host.Errorf("the host is told %q", text)
		}
		host.enter(1)
		change("Hide my address", "Off")
		change("Wait for a silent player", "30 seconds")
		change("Input delay online", "5 frames")
		two.meet()
		m, _ := two.begin()
		host.wait(60)
		two.guestMachine.SetLine(virtualnet.Line{Loss: 1})
		host.wait(2 * sim.FrameRate)
		if left := at[*fight](host).countdown(); left < 28 || left > 29 || m.Stats().Delay != 5 {
			host.Errorf("the countdown is at %d, and the delay is %d", left, m.Stats().Delay)
		}
		two.guestMachine.SetLine(virtualnet.Line{})
		host.until("the countdown to go", func() bool { return at[*fight](host).countdown() == 0 })
	})
}

func TestTourRouterIsAskedOnlyWhenBidden(t *testing.T) {
	var router mockrouter.Router
	router.Off.Store(true)
	p := sitAt(router.Start(t), t, t.TempDir(), launch.Request{Screen: launch.Host, Room: match.Room{Listen: "127.0.0.1:0"}})
	p.frame = func() {
		time.Sleep(time.Millisecond)
		p.tick(time.Now())
	}
	p.inviteOnceOpen()
	room := at[*room](p)
	if p.look("host-local"); !strings.Contains(room.advice(), "only on your own network") || router.Requests.Load() != 0 {
		t.Errorf("the router was asked %d times, and the advice is %q", router.Requests.Load(), room.advice())
	}
	p.pick(&room.menu, "Open my router's port")
	p.until("the refusal", func() bool {
		state, _ := room.party.Port()
		return state == match.PortRefused
	})
	if p.look("host-refused"); !strings.Contains(room.advice(), "router") || router.Requests.Load() == 0 {
		t.Errorf("the router was asked %d times, and the advice is %q", router.Requests.Load(), room.advice())
	}

	router.Off.Store(false)
	p.pick(&room.menu, "Open my router's port")
	p.until("the port", func() bool { return strings.Contains(room.advice(), "opened the port") })
	p.look("host-opened")
	if p.enter(1); room.menu.Focused().Label != "Copy the invite" || !strings.HasPrefix(<-p.copied, "http://203.0.113.7:") {
		t.Errorf("%q has the focus, and the invite is %s", room.menu.Focused().Label, room.party.Invite())
	}
}
