//go:build !js

package app

import (
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func (p *player) leaveRoom() {
	p.tap(input.KeyEscape)
	p.pick("Leave")
}

func TestTourTheRoomWaitsOnWhenItsGuestLeavesAtTheResults(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		host, invite := two.host, two.meet()
		two.playOut()
		two.guest.pick("Leave")
		host.await("Bo left.")
		host.sees("wins", "Wait for another")
		host.look("results-left")
		host.wait(5 * sim.FrameRate)
		host.sees("Waiting for a challenger", invite, "Bo left.")
		host.look("waiting-again")

		two.guest = two.follow("Cy", invite)
		reach[*selection.Screen](two.guest)
		reach[*selection.Screen](host)
		if host.sees("Cy"); host.shows("Bo") {
			host.Errorf("the host still reads %q", host.text())
		}
		two.begin()
	})
}

func TestTourOneOfThreeLeavesAtSelect(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		invite := two.hostForThree()
		stays, leaves := two.follow("Bo", invite), two.follow("Cy", invite)
		for _, p := range []*player{two.host, stays, leaves} {
			reach[*selection.Screen](p)
		}
		stays.enter(1)
		leaves.leaveRoom()
		for _, p := range []*player{two.host, stays} {
			p.await("Waiting for 1 more")
			p.sees("Cy left.", invite)
		}
		stays.look("one-of-three-left")
		for _, p := range []*player{two.follow("Di", invite), two.host, stays} {
			reach[*selection.Screen](p)
			p.sees("Ann", "Bo", "Di")
		}
	})
}

func TestTourAFullRoomCanBeWatchedOrTriedAgain(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		invite := two.meet()
		watcher, next := two.follow("Cy", invite), two.follow("Di", invite)
		for _, p := range []*player{watcher, next} {
			p.isTold(failure.RoomFull, "full", "Watch", "Try again", "Host a room")
		}
		watcher.pick("Watch")
		watcher.await("Waiting for a match to watch")
		two.guest.leaveRoom()
		two.host.await("Bo left.")
		next.wait(30)
		next.pick("Try again")
		reach[*selection.Screen](next)
	})
}

func TestTourTheHostLeaves(t *testing.T) {
	hostsInTurn := func(two pair) {
		two.guest.pick("Host a room")
		two.follow("Cy", two.guest.inviteOnceOpen())
		reach[*selection.Screen](two.guest)
	}
	t.Run("in-a-match", func(t *testing.T) {
		connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
			two.meet()
			two.begin()
			two.host.tap(input.KeyEscape)
			two.host.pick("Leave", "Leave")
			reach[*shell.Dialog](two.guest)
			two.guest.tap(input.KeyJ, input.KeyK, input.KeyEnter) // still fighting
			two.guest.isTold(failure.Left, "Ann left.", "Host a room", "Use another invite")
			hostsInTurn(two)
		})
	})
	t.Run("at-the-results", func(t *testing.T) {
		connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
			two.meet()
			two.playOut()
			two.host.pick("Leave")
			two.guest.await("Ann left. Host a room Use another invite Leave")
			two.guest.look("results-host-left")
			hostsInTurn(two)
		})
	})
}

func TestAHostWhoHasGoneAndAPageThatCannotHost(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		two.host.hostAt(netplay.Room{Server: two.serve()})
		invite := two.host.inviteOnceOpen()
		two.host.wait(30)
		restart := two.crash(two.host)
		two.host.wait(sim.FrameRate)
		friend := two.add(launch.Request{Screen: launch.Join, Invite: invite, CannotHost: true}, nil)
		friend.isTold(failure.HostGone, "host", "Try again")
		restart().await("Waiting for a challenger")
		friend.pick("Try again")
		reach[*selection.Screen](friend)
	})
}

func TestAServerThatStopsAndComesBack(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, machine := two.host, two.internet.Machine(virtualnet.Public, virtualnet.Line{})
		server := two.serveOn(machine)
		host.hostAt(netplay.Room{Server: machine.IP().String() + ":7777"})
		invite := host.inviteOnceOpen()
		go func() { _ = server.Shutdown(host.Context()) }()
		host.isTold(failure.ServerStopping, "server", "Open the room again")

		friend := two.follow("Bo", invite)
		friend.isTold(failure.Unreachable, machine.IP().String(), "Try again", "Use another invite")
		friend.pick("Use another invite")
		friend.sees("Type or paste", invite)

		two.serveOn(machine)
		host.pick("Open the room again")
		if again := host.inviteOnceOpen(); again != invite {
			host.Errorf("the invite was %s, and is %s", invite, again)
		}
		friend.enter(1)
		reach[*selection.Screen](friend)
	})
}

func TestAQuickMatchWhoseRivalLeavesOffersAnother(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		server := two.serve()
		for _, p := range []*player{two.host, two.guest} {
			p.toLobby(server)
			p.pick("Quick match")
		}
		two.host.acceptOpponent()
		two.guest.acceptOpponent()
		two.begin()
		two.guest.leaveRoom()
		two.guest.pick("Leave")
		two.host.isTold(failure.Left, "Bo left.", "Find another match", "Host a room")
		two.host.pick("Find another match")
		two.guest.pick("Play online", "Quick match")
		two.host.acceptOpponent()
	})
}

func TestARoomWhosePortIsTakenOpensOnceItIsFree(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		two.host.inviteOnceOpen()
		second := two.add(launch.Request{Screen: launch.Host, Room: netplay.Room{Listen: ":7777"}}, two.hostMachine)
		second.isTold(failure.PortTaken, "7777", "Try again")
		two.host.tap(input.KeyEscape)
		second.wait(3 * sim.FrameRate)
		second.pick("Try again")
		second.await("Waiting for a challenger")
	})
}
