//go:build !js

package app

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
)

// crash stops a game with no goodbye, as a reload does. The function that it
// returns starts it again, on the title screen.
func (two pair) crash(p *player) (restart func() *player) {
	p.machine.Crash()
	p.running = false
	// A copy of the seat's file is free of its lock.
	home := p.TempDir()
	seats := filepath.Join(home, "seats")
	if err := os.CopyFS(seats, os.DirFS(filepath.Join(p.home, "seats"))); err != nil {
		p.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(seats, "*"))
	for _, file := range files {
		if err := os.Chtimes(file, time.Time{}, time.Now()); err != nil {
			p.Fatal(err)
		}
	}
	return func() *player {
		request := p.request
		request.Screen = launch.Title
		return two.open(home, request, p.machine)
	}
}

func (two pair) reload(p *player) *player {
	restart := two.crash(p)
	p.wait(3 * sim.FrameRate)
	return restart()
}

// follow opens a game on an invite.
func (two pair) follow(name, invite string) *player {
	return two.add(launch.Request{Screen: launch.Join, Invite: invite, Options: netplay.Options{Name: name}}, nil)
}

// hostForThree opens an arena on a server.
func (two pair) hostForThree() (invite string) {
	two.host.hostAt(netplay.Room{Server: two.serve(), Seats: 3, Format: match.Format{Mode: sim.ModeArena, KOs: 1}})
	return two.host.inviteOnceOpen()
}

// playOut has the host win a duel, and waits for the results to take input.
func (two pair) playOut() {
	m, _ := two.begin()
	two.host.spar(m, 0, 1<<20, two.host.holdKeys)
	two.host.seesWinner(0)
	two.guest.seesWinner(0)
	two.host.wait(40)
}

func TestAWaitingHostWhoReloadsHasTheSameRoom(t *testing.T) {
	for _, place := range []string{"machine", "server"} {
		t.Run(place, func(t *testing.T) {
			connect(t, launch.Request{}, launch.Request{}, func(two pair) {
				var where netplay.Room // whose code is left to chance
				if place == "server" {
					where.Server = two.serve()
				}
				two.host.hostAt(where)
				invite := two.host.inviteOnceOpen()
				two.host.wait(30)
				host := two.reload(two.host)
				host.await("Waiting for a challenger")
				host.sees("Host", invite, "Copy the invite")
				two.follow("Bo", invite)
				reach[*selection.Screen](host)
			})
		})
	}
}

func TestTourAGuestWhoReloadsInAWaitingRoomHasTheirOwnSeat(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, invite := two.host, two.hostForThree()
		guest := two.follow("Bo", invite)
		guest.await("Waiting for 1 more")
		guest.wait(2 * sim.FrameRate)
		guest.look("guest-waiting")
		restart := two.crash(guest)
		host.await("Waiting for Bo to reconnect")
		host.look("waiting-countdown")
		guest = restart()
		guest.await("Waiting for 1 more")
		host.wait(sim.FrameRate)
		if host.sees("Waiting for 1 more"); host.shows("reconnect") {
			host.Errorf("the host still reads %q", host.text())
		}
		for _, p := range []*player{two.follow("Cy", invite), guest, host} {
			reach[*selection.Screen](p)
			p.sees("Ann", "Bo", "Cy")
		}
	})
}

func TestTourAReloadBetweenMatchesKeepsThePick(t *testing.T) {
	for _, who := range []string{"guest", "host"} {
		t.Run(who, func(t *testing.T) {
			connect(t, launch.Request{}, launch.Request{}, func(two pair) {
				two.host.game.online.Here.Server = two.serve()
				two.meet()
				reloads, stays, slot := &two.guest, two.host, 1
				if who == "host" {
					reloads, stays, slot = &two.host, two.guest, 0
				}
				keeps := func(screen string, want uint8) {
					restart := two.crash(*reloads)
					stays.await("to reconnect")
					stays.look(screen + "-countdown")
					*reloads = restart()
					if fighter, _, _ := reach[*selection.Screen](*reloads).Choice(slot); fighter.Character != want {
						stays.Errorf("after a reload at the %s the cursor is on fighter %d, want %d", screen, fighter, want)
					}
				}
				(*reloads).tap(input.KeyD)
				stays.wait(30)
				keeps("select", 1)
				(*reloads).tap(input.KeyD)
				two.playOut()
				keeps("results", 2)
				stays.pick("Rematch")
				reach[*selection.Screen](stays)
				if m, _ := two.begin(); m.Setup().Players[slot].Character != 2 {
					stays.Errorf("the next match has %+v", m.Setup())
				}
			})
		})
	}
}

func TestTourALateReturnIsToldThatTheMatchIsOver(t *testing.T) {
	for _, test := range []string{"guest", "guest-of-a-host-who-left", "host", "host-on-a-server"} {
		t.Run(test, func(t *testing.T) {
			connect(t, launch.Request{}, launch.Request{}, func(two pair) {
				if test == "host-on-a-server" {
					two.host.game.online.Here.Server = two.serve()
				}
				two.meet()
				two.begin()
				two.host.wait(200)
				crashed := two.guest
				if strings.HasPrefix(test, "host") {
					crashed = two.host
				}
				restart := two.crash(crashed)
				crashed.wait(18 * sim.FrameRate)
				if test == "guest-of-a-host-who-left" {
					two.host.shell.ToTitle()
					crashed.wait(sim.FrameRate)
				}
				late := restart()
				late.wait(2)
				seconds, err := strconv.Atoi(late.find(`Finding the others (\d+)`))
				if err != nil {
					late.Fatalf("there is no countdown in %q", late.text())
				}
				began := time.Now()
				late.await("The match ended before you were back.")
				late.look("late-" + test)
				if took := time.Since(began); took > time.Duration(seconds+1)*time.Second {
					late.Errorf("a countdown of %d took %v", seconds, took)
				}
				if test == "guest" {
					late.wait(40)
					late.pick("Go back to the room")
					reach[*selection.Screen](late)
				}
			})
		})
	}
}
