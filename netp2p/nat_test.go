//go:build !js

package netp2p_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/simnet"
	"github.com/backstep-game/backstep/netp2p"
)

func TestEveryPairOfNATsConnectsInThreeSeconds(t *testing.T) {
	for a := simnet.FullCone; a <= simnet.Symmetric; a++ {
		for b := simnet.FullCone; b <= simnet.Symmetric; b++ {
			t.Run(fmt.Sprint(a, "+", b), func(t *testing.T) {
				scene(t, func(t *testing.T, in *simnet.Internet) {
					h, g, took := duelOnServer(t, in, a, b, netp2p.Config{})
					talk(t, h.link, g.link)
					want := netp2p.Direct
					if max(a, b) == simnet.Symmetric && min(a, b) >= simnet.PortRestricted {
						want = netp2p.Relay
					}
					t.Logf("%s in %v", g.link.Route(), took)
					if h.link.Route() != want || g.link.Route() != want || took > 3*time.Second {
						t.Errorf("%s and %s in %v; want %s in 3 s", h.link.Route(), g.link.Route(), took, want)
					}
				})
			})
		}
	}
}

func TestOwnServer(t *testing.T) {
	scene(t, func(t *testing.T, in *simnet.Internet) {
		h, g := duel(t, in, continent)
		talk(t, h.link, g.link)
	})
}

func TestLoopback(t *testing.T) {
	h := host(t, t.Context(), netp2p.Config{Listen: "127.0.0.1:0"})
	g := join(t, t.Context(), h.Invite(), netp2p.Config{})
	talk(t, accept(t, h), accept(t, g))
}
