//go:build !js

package netp2p_test

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// refereeing hands the test each room that its server referees, until done.
func refereeing(t *testing.T, server *signaling.Server, maxRooms int) (opened chan *netp2p.Room, done chan struct{}) {
	opened, done = make(chan *netp2p.Room, 8), make(chan struct{}, 8)
	wantErr(t, netp2p.Referee(server, netp2p.RefereeConfig{MaxRooms: maxRooms}, func(r *netp2p.Room) {
		opened <- r
		select {
		case <-done:
		case <-t.Context().Done():
		}
	}), nil)
	return opened, done
}

func TestARefereedRoomIsAStar(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		cloud, home := in.Machine(virtualnet.Public, virtualnet.Line{}), in.Machine(virtualnet.Symmetric, clean)
		server := serve(t, cloud)
		c := netp2p.Config{Server: server.URL(), Refereed: true, Players: 3, Public: true, Title: "Finals"}
		_, err := netp2p.Host(home.Context(t.Context()), c)
		wantErr(t, err, neterror.ErrNoReferee)
		opened, done := refereeing(t, server, 1)
		wantErr(t, netp2p.Referee(server, netp2p.RefereeConfig{}, func(*netp2p.Room) {}), netp2p.ErrBadConfig)
		h := host(t, home.Context(t.Context()), c)

		members := []*netp2p.Room{h}
		for _, c := range []netp2p.Config{{}, {RelayOnly: true}, {Spectate: true}} {
			members = append(members, join(t, in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), c))
		}
		_, err = netp2p.Host(home.Context(t.Context()), c)
		wantErr(t, err, neterror.ErrLimit)
		referee := <-opened
		if got := referee.Title(); got != "Finals" || !referee.Public() || referee.Players() != 3 || referee.Seat() != rooms.RefereeSeat {
			t.Errorf("the referee has seat %d of a room for %d, listed as %s", referee.Seat(), referee.Players(), got)
		}
		spokes, links := linksOf(t, referee, 4), map[int]*netp2p.Link{}
		for _, m := range members {
			link := accept(t, m)
			links[m.Seat()] = link
			talk(t, link, spokes[m.Seat()])
			if other, err := m.Poll(); !m.Refereed() || link.Seat() != rooms.RefereeSeat || link.Spectator() || other != nil || err != nil {
				t.Errorf("seat %d is linked to seat %d and %v (%v)", m.Seat(), link.Seat(), other, err)
			}
		}

		// The host is a player like any other: it may crash, return and leave.
		home.Crash()
		h = host(t, home.Context(t.Context()), netp2p.Config{Server: server.URL(), Token: h.Token()})
		talk(t, accept(t, h), accept(t, referee))
		_ = h.Close()
		time.Sleep(5 * time.Second)
		talk(t, links[1], spokes[1])
		_, err = members[1].Poll()
		wantErr(t, err, nil)

		done <- struct{}{}
		wantEnd(t, links[1], netp2p.ErrLeft)
		time.Sleep(5 * time.Second)
		h = host(t, home.Context(t.Context()), c)
		referee = <-opened
		talk(t, accept(t, h), accept(t, referee))
		_ = h.Close()
		_, err = referee.Accept(patient(t))
		wantErr(t, err, netp2p.ErrSeatLost)
	})
}

func TestARefereedRoomIsNotRestored(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		cloud, ctx := in.Machine(virtualnet.Public, virtualnet.Line{}), in.Machine(virtualnet.Symmetric, clean).Context(t.Context())
		server := serve(t, cloud)
		refereeing(t, server, 1)
		h := host(t, ctx, netp2p.Config{Server: server.URL(), Refereed: true})
		cloud.Crash()
		refereeing(t, serve(t, cloud), 1)
		_, err := netp2p.Host(ctx, netp2p.Config{Server: server.URL(), Refereed: true, Token: h.Token()})
		wantErr(t, err, netp2p.ErrSeatLost)
	})
}

func TestQuickMatchLinksTwoPlayers(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		c, opened := netp2p.Config{Server: serve(t, in.Machine(virtualnet.Public, clean)).URL()}, make(chan *netp2p.Room)
		for range 2 {
			ctx := in.Machine(virtualnet.PortRestricted, clean).Context(patient(t))
			go func() { room, _ := netp2p.QuickMatch(ctx, c); opened <- room }()
		}
		a, b := <-opened, <-opened
		if a == nil || b == nil {
			t.Fatal("they were not paired")
		}
		talk(t, accept(t, a), accept(t, b))
		_, _ = a.Close(), b.Close()
	})
}
