//go:build !js

package app

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// fidget does all that a waiting player might, short of cancelling.
func (p *player) fidget() {
	p.wait(40)
	p.reading.Mouse.X, p.reading.Mouse.Y = 480, 425 // over Close the room
	p.tap(input.KeyEnter, input.KeyNumpadEnter, input.KeySpace, input.KeyJ, input.KeyK, input.KeyComma, input.KeyPeriod)
	p.reading.Mouse.RightClick = true
	p.frame()
	p.reading.Mouse.RightClick = false
	p.clickAt(480, 300)
	p.plugIn(0)
	p.push(input.PadA, input.PadX, input.PadY, input.PadStart)
}

func TestOnlyADeliberateCancelEndsAWait(t *testing.T) {
	for name, cancel := range map[string]func(*player){
		"key":  func(p *player) { p.tap(input.KeyEscape) },
		"pad":  func(p *player) { p.push(input.PadB) },
		"hint": func(p *player) { p.click("Cancel") },
	} {
		t.Run(name, func(t *testing.T) {
			connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
				host, guest := two.host, two.guest
				host.clickAt(480, 420) // Close the room, as the second half of a double click
				invite := host.inviteOnceOpen()
				host.fidget()
				host.sees("Waiting for a challenger", invite)

				two.hostMachine.SetLine(virtualnet.Line{Delay: 1500 * time.Millisecond})
				guest.pick("Play online", "Join with an invite")
				guest.write(invite)
				guest.enter(1)
				guest.fidget()
				guest.sees("Finding the room")
				cancel(guest)
				at[*shell.Entry](guest)
				guest.sees(invite)
			})
		})
	}
}

func TestAnInviteThatWasFollowedIsKeptAfterACancel(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		invite := two.host.inviteOnceOpen()
		guest := two.add(launch.Request{Screen: launch.Join, Invite: invite}, nil)
		guest.tap(input.KeyEscape)
		guest.pick("Play online", "Join with an invite")
		guest.enter(1)
		reach[*selection.Screen](guest)
	})
}

func TestWatchingOneRoomDoesNotMakeASpectatorInTheNext(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		server := two.serve()
		watcher := two.add(launch.Request{Screen: launch.Join, Invite: two.host.inviteOnceOpen(), Options: netplay.Options{Spectate: true}}, nil)
		watcher.await("Waiting for a match to watch")
		watcher.tap(input.KeyEscape)
		for _, p := range []*player{watcher, two.guest} {
			p.toLobby(server)
			p.pick("Quick match")
		}
		watcher.acceptOpponent()
	})
}

func TestWatchTakesNoSeatOnAnotherServer(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		two.host.hostAt(netplay.Room{Server: two.serve()})
		watcher := two.add(launch.Request{Room: netplay.Room{Server: two.serve()}}, nil)
		watcher.pick("Play online", "Join with an invite")
		watcher.write(two.host.inviteOnceOpen())
		watcher.click("Watch")
		watcher.await("Waiting for a match to watch")
		two.meet()
		two.begin()
		reach[*fight.Screen](watcher)
		watcher.sees("Watching")
	})
}
