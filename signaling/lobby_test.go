//go:build !js

package signaling

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

func (s *stage) wantList(server string, want ...string) []rooms.Listing {
	s.Helper()
	listed, err := rooms.List(s.address(), server, "chess")
	s.want(err, nil)
	var got []string
	for _, l := range listed {
		got = append(got, fmt.Sprintf("%s by %s %d/%d+%d open=%v", l.Title, l.HostName, l.Seated, l.Players, l.Spectators, l.Open))
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the list is %q; want %q", got, want)
	}
	return listed
}

func TestThePublicList(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		url, chess := s.server.URL(), rooms.Options{Game: "chess"}
		s.keep(rooms.Host(s.address(), url, rooms.Options{Game: "chess", Title: "private"}))
		s.keep(rooms.Host(s.address(), url, rooms.Options{Game: "go", Title: "another game", Public: true}))
		old := s.keep(rooms.Host(s.address(), url, rooms.Options{Game: "chess", Title: "old", HostName: "Ann", Public: true, Players: 3}))
		s.keep(rooms.Host(s.address(), url, rooms.Options{Game: "chess", Title: "new", HostName: "Bo", Public: true}))
		invite := s.wantList(url, "new by Bo 1/2+0 open=true", "old by Ann 1/3+0 open=true")[0].Invite
		s.keep(rooms.Join(s.address(), invite, chess))
		s.keep(rooms.Join(s.address(), invite, rooms.Options{Game: "chess", Spectate: true}))
		s.wantList(url, "old by Ann 1/3+0 open=true", "new by Bo 2/2+1 open=false")
		old.Lock(true)
		s.wantList(url, "new by Bo 2/2+1 open=false", "old by Ann 1/3+0 open=false")
		_ = old.Close()
		s.wantList(url, "new by Bo 2/2+1 open=false")
	})
}

func TestNamesArePlainText(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		s.raw(`{"type":"host","version":1,"game":"chess","players":2,"instance":"a","public":true,
			"title":" \u001b[2J<b>x</b>\n\u202e y\u0000 ","host_name":"` + strings.Repeat("é", 5000) + `"}`)
		s.raw(`{"type":"host","version":1,"game":"chess","players":2,"instance":"a","public":true,"rules":"\u001b[2J"}`)
		s.refused(neterror.ErrBadConfig)(rooms.Host(s.address(), s.server.URL(), rooms.Options{Rules: "\xff"}))
		time.Sleep(time.Second)
		s.wantList(s.server.URL(), "[2J<b>x</b> y by "+strings.Repeat("é", 40)+" 1/2+0 open=true")
	})
}

func TestAFullListFitsOneMessage(t *testing.T) {
	onStage(t, Config{Limits: Limits{RoomsPerAddress: 200, ConnectionsPerAddress: 200}}, func(s *stage) {
		ctx, long := s.address(), strings.Repeat("<", 64)
		for range rooms.MaxListings + 5 {
			s.keep(rooms.Host(ctx, s.server.URL(), rooms.Options{Game: long, Rules: long, Title: long, HostName: long, Public: true}))
		}
		if listed, err := rooms.List(ctx, s.server.URL(), long); err != nil || len(listed) != rooms.MaxListings {
			s.Errorf("%d rooms, %v", len(listed), err)
		}
	})
}
