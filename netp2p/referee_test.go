//go:build !js

package netp2p_test

import (
	"log/slog"
	"strings"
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

// lines is a log that a test can wait for.
type lines chan string

func (l lines) Write(line []byte) (int, error) { l <- string(line); return len(line), nil }

func TestAPanicEndsOneRefereedRoomAndFreesItsPlace(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server, log := serve(t, in.Machine(virtualnet.Public, clean)), make(lines, 8)
		c := netp2p.RefereeConfig{MaxRooms: 1, Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelError}))}
		wantErr(t, netp2p.Referee(server, c, func(r *netp2p.Room) {
			for link, err := r.Accept(t.Context()); err == nil; link, err = r.Accept(t.Context()) {
				if link.Seat() == 1 && r.Title() == "doomed" {
					r.SetLocked(true)
					panic("a bug in the game")
				}
			}
		}), nil)
		ctx := in.Machine(virtualnet.Public, clean).Context(t.Context())
		bystander := host(t, ctx, netp2p.Config{Server: server.URL(), Refereed: true})
		doomed := host(t, ctx, netp2p.Config{Server: server.URL(), Refereed: true, Title: "doomed"})
		link := accept(t, doomed)
		join(t, ctx, doomed.Invite(), netp2p.Config{})
		wantEnd(t, link, netp2p.ErrLeft)
		if line := <-log; !strings.Contains(line, "a bug in the game") || !strings.Contains(line, "referee_test.go") {
			t.Errorf("the log has %s", line)
		}
		time.Sleep(5 * time.Second)
		accept(t, join(t, ctx, bystander.Invite(), netp2p.Config{}))
	})
}

func TestIdleRefereedRoomsLeaveARefereeForOthers(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server := serve(t, in.Machine(virtualnet.Public, clean))
		refereeing(t, server, 2)
		c, greedy := netp2p.Config{Server: server.URL(), Refereed: true}, in.Machine(virtualnet.Public, clean).Context(t.Context())
		first, second := host(t, greedy, c), host(t, greedy, c)
		join(t, greedy, first.Invite(), netp2p.Config{})
		_, err := netp2p.Join(greedy, second.Invite(), netp2p.Config{})
		wantErr(t, err, neterror.ErrLimit)
		other := in.Machine(virtualnet.Public, clean).Context(t.Context())
		accept(t, join(t, other, host(t, other, c).Invite(), netp2p.Config{}))
	})
}
