//go:build !js

package netp2p_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/netp2p/internal/pastecode"
)

func kept(t *testing.T) func(*netp2p.Room, error) *netp2p.Room {
	return func(room *netp2p.Room, err error) *netp2p.Room {
		t.Helper()
		wantErr(t, err, nil)
		t.Cleanup(func() { _ = room.Close() })
		return room
	}
}

// chat does to a code what mail and chat programs do.
func chat(code string) string {
	return "here you go:\r\n> " + regexp.MustCompile(`.{23}`).ReplaceAllString(strings.ToLower(code), "$0 \u200b-\r\n> ") + " see you at 8"
}

func TestCodesSurviveThreeMinutesEachInAChat(t *testing.T) {
	for _, nat := range []virtualnet.NAT{virtualnet.Public, virtualnet.PortRestricted} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			var c netp2p.Config
			home, away := in.Machine(nat, continent), in.Machine(nat, continent)
			if nat != virtualnet.Public {
				if room := kept(t)(netp2p.HostByOffer(home.Context(t.Context()), c)); !room.LocalOnly() || home.Sent().Datagrams > 0 || room.Close() != nil {
					t.Error("with no STUN server named, the code is public or somebody was asked")
				}
				c.ICEServers = []string{strings.Replace(serve(t, in.Machine(virtualnet.Public, clean)).URL(), "http://", "stun:", 1)}
			}
			h := kept(t)(netp2p.HostByOffer(home.Context(t.Context()), logged(c, "host")))
			time.Sleep(3 * time.Minute)
			g := kept(t)(netp2p.JoinByOffer(away.Context(t.Context()), chat(h.Invite()), logged(c, "guest")))
			t.Logf("codes of %d and %d characters", len(h.Invite()), len(g.Invite()))
			if len(h.Invite()) > 150 || h.LocalOnly() || !pastecode.IsOffer(chat(h.Invite())) || pastecode.IsOffer(g.Invite()) {
				t.Errorf("the offer is %s", h.Invite())
			}
			time.Sleep(3 * time.Minute)
			wantErr(t, h.TakeReply(chat(g.Invite())), nil)
			began := time.Now()
			a, b := accept(t, h), accept(t, g)
			if took := time.Since(began); took > 3*time.Second || a.Seat() != 1 || b.Seat() != 0 {
				t.Errorf("seats %d and %d were linked in %v", a.Seat(), b.Seat(), took)
			}
			talk(t, a, b)
			away.SetDown(true)
			time.Sleep(10 * time.Second)
			away.SetDown(false)
			talk(t, a, b)
			_ = h.Close()
			wantEnd(t, b, netp2p.ErrLeft)
		})
	}
}

func TestWrongCodesAreExplained(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		ctx, c := in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), netp2p.Config{Game: "chess"}
		h, other := kept(t)(netp2p.HostByOffer(ctx, c)), kept(t)(netp2p.HostByOffer(ctx, c))
		g := kept(t)(netp2p.JoinByOffer(in.Machine(virtualnet.Symmetric, clean).Context(t.Context()), h.Invite(), c))
		_, err := netp2p.JoinByOffer(ctx, h.Invite(), netp2p.Config{Game: "go"})
		wantErr(t, err, netp2p.ErrMismatch)
		reply := g.Invite()
		for text, want := range map[string]string{
			"hello": "starts with REPLY1", h.Invite(): "is an offer code", reply[:90]: "cut short", reply[:40] + "A" + reply[40:]: "has changed",
		} {
			err := h.TakeReply(text)
			if wantErr(t, err, netp2p.ErrBadInvite); !strings.Contains(err.Error(), want) {
				t.Errorf("got %q; want %q", err, want)
			}
		}
		wantErr(t, other.TakeReply(reply), netp2p.ErrBadInvite)
		_ = other.Close()

		// The right reply, from a network that cannot be reached.
		wantErr(t, h.TakeReply(reply), nil)
		_, err = h.Accept(patient(t))
		wantErr(t, err, netp2p.ErrNoRoute)
		_, err = g.Accept(t.Context())
		wantErr(t, err, netp2p.ErrNoRoute)
	})
}

func TestCodesAreNotForAGroup(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		ctx, group := in.Machine(virtualnet.Public, clean).Context(t.Context()), netp2p.Config{Group: true}
		_, err := netp2p.HostByOffer(ctx, group)
		wantErr(t, err, netp2p.ErrBadConfig)
		_, err = netp2p.JoinByOffer(ctx, kept(t)(netp2p.HostByOffer(ctx, netp2p.Config{})).Invite(), group)
		wantErr(t, err, netp2p.ErrBadConfig)
	})
}
