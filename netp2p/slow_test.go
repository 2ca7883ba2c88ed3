//go:build !js

package netp2p_test

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

func TestARoundTripOfMoreThanASecondConnectsAndReconnects(t *testing.T) {
	far, patient := virtualnet.Line{Delay: 1200 * time.Millisecond}, netp2p.Config{Timeout: time.Minute}
	for _, kind := range []string{"own", "relayed", "websocket"} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			c, nat, line := patient, virtualnet.Public, far
			if kind == "relayed" {
				c.Server, nat = serve(t, in.Machine(virtualnet.Public, virtualnet.Line{})).URL(), virtualnet.Symmetric
			}
			if kind == "websocket" {
				line.Loss = 1
			}
			h, away := host(t, in.Machine(nat, virtualnet.Line{}).Context(t.Context()), c), in.Machine(virtualnet.Symmetric, line)
			ctx, began := away.Context(t.Context()), time.Now()
			if kind != "websocket" {
				ctx = routes.WebRTCOnly(ctx)
			}
			a, b := accept(t, join(t, ctx, h.Invite(), patient)), accept(t, h)
			t.Logf("%s: linked in %v", kind, time.Since(began))
			talk(t, a, b)
			away.Move()
			began = time.Now()
			say(t, a, "moved")
			hear(t, b, "moved")
			t.Logf("%s: back in %v", kind, time.Since(began))
			talk(t, a, b)
		})
	}
}
