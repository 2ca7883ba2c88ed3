package match

import (
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/sim"
	"github.com/backstep-game/backstep/internal/simnet"
)

func TestAGuestWhomOnlyTheHostHasLostCanStillReconnect(t *testing.T) {
	play(t, clean, func(s *scene) {
		server, url := s.serve()
		options := func(seed uint64) Options {
			o := robot(t, seed, 700)
			o.Timeout = 8 * time.Second
			return o
		}
		// These two need the relay, and each reaches the third directly.
		host := s.addOn(s.internet.Machine(simnet.Symmetric, clean), options(0), func(p *player, o Options) *Party {
			return Host(p.machine.Context(s.Context()), o, Room{Server: url, Seats: 3, Format: Format{Mode: sim.ModeArena}})
		})
		s.reach(Waiting, host)
		guest := s.addOn(s.internet.Machine(simnet.Symmetric, clean), options(1), func(p *player, o Options) *Party {
			return Join(p.machine.Context(s.Context()), o, host.Invite())
		})
		s.join(options(2), host.Invite())
		s.reachFrame(30, host)
		server.SetLine(simnet.Line{Loss: 1})
		s.reachFrame(600, host)
		if host.peers[guest.Slot()].link.Err() == nil {
			s.Fatal("the host's link to the guest is still up")
		}
		guest.machine.Move()
		s.reach(Ended, s.players...)
		if r := wantRecorded(t, wantAgreed(t, s.players...)); r.Last() != 700 || slices.Contains(r.Inputs(700), sim.Gone) {
			t.Errorf("it ended at frame %d on %v", r.Last(), r.Inputs(r.Last()))
		}
	})
}
