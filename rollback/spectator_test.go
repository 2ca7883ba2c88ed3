package rollback

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// viewer is a spectator of slot 0 on a link of its own.
type viewer struct {
	*Spectator[toy, uint16]
	game   toyGame
	net    *lossylink.Network
	sent   int
	chains map[int]uint64
}

func (r *rig) join(link lossylink.Link) *viewer {
	start, state := r.players[0].Checkpoint()
	v := &viewer{net: lossylink.New(2, 1), sent: start.Frame, chains: map[int]uint64{}}
	link.InOrder, link.Loss = true, 0
	v.net.ConnectAll(link)
	var err error
	v.Spectator, err = NewSpectator(&v.game, state, SpectatorConfig[toy, uint16]{
		Players: len(r.players), Start: start,
		OnConfirm: func(c Confirmed[toy, uint16]) { v.chains[c.Frame] = c.Chain },
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return v
}

// serve sends the viewer what is new, and delivers what has arrived.
func (r *rig) serve(v *viewer) {
	data, last, err := r.players[0].AppendFeed(nil, v.sent)
	if err != nil || len(data) > MaxPacketBytes {
		r.t.Fatalf("a piece of %d bytes: %v", len(data), err)
	}
	if v.sent = last; len(data) > 0 {
		v.net.Send(r.now, 0, 1, data)
	}
	for _, data, ok := v.net.Receive(r.now, 1); ok; _, data, ok = v.net.Receive(r.now, 1) {
		if err := v.Receive(data); err != nil {
			r.t.Fatal(err)
		}
	}
}

func TestSpectatorsComeAndGoAndThePlayersNeverKnow(t *testing.T) {
	play := func(audience int) (*rig, []*viewer) {
		r := newRig(t, 3, profile("continent"), 1)
		var viewers []*viewer
		r.each = func(slot int, _ *player) {
			for i, v := range viewers {
				// Some leave, and some freeze for longer than the log lasts.
				if slot == 0 && (i%8 != 7 || r.now < 18*second) {
					r.serve(v)
					if i%8 != 6 || r.now > 30*second {
						v.Tick()
					}
				}
			}
		}
		for i := range 32 {
			if i < audience {
				viewers = append(viewers, r.join(lossylink.Profiles()[i%5].Link))
			}
			if i == 16 {
				r.players[2].off = true
				r.players[0].Drop(2)
			}
			r.run(500 * ms)
		}
		r.run(4 * second)
		r.finish()
		return r, viewers
	}
	alone, _ := play(0)
	r, viewers := play(32)
	host := r.players[0]
	if host.Stats() != alone.players[0].Stats() || !slices.Equal(host.rows, alone.players[0].rows) {
		t.Error("spectators changed the match")
	}
	for i, v := range viewers {
		if i%8 != 7 && (v.Status() != StatusDone || *v.State() != *host.State() || v.PreviousState().frame != host.Frame()-1) {
			t.Errorf("spectator %d is %v at frame %d of %d", i, v.Status(), v.Frame(), host.Frame())
		}
		for f, chain := range v.chains {
			if chain != host.rows[f-1].chain {
				t.Fatalf("spectator %d saw another frame %d", i, f)
			}
		}
	}
}

func TestALateSpectatorCatchesUpAndThenPlaysSmoothly(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1)
	r.run(10 * second)
	v := r.join(profile("city"))
	r.run(5 * second) // the state is slow to arrive
	uneven := 0
	r.each = func(slot int, _ *player) {
		if slot != 0 {
			return
		}
		r.serve(v)
		if v.Tick() != 1 && r.now > 18*second {
			uneven++
		}
	}
	r.run(30 * second)
	if behind := r.players[0].ConfirmedFrame() - v.Frame(); behind > 3*defaultBuffer || uneven > 5 {
		t.Errorf("%d frames behind, %d uneven ticks", behind, uneven)
	}
}

func TestASpectatorWhoMissesFramesIsTold(t *testing.T) {
	r := newRig(t, 2, profile("lan"), 1)
	v, host := r.join(lossylink.Link{}), r.players[0]
	r.run(7 * second)
	if _, _, err := host.AppendFeed(nil, 0); err != nil {
		t.Errorf("after 7 s: %v", err)
	}
	data, _, _ := host.AppendFeed(nil, 1)
	if err := v.Receive(data); !errors.Is(err, ErrSpectatorBehind) {
		t.Errorf("a piece that skips a frame: %v", err)
	}
	if err := host.Receive(r.now, 1, data); !errors.Is(err, ErrForeignPacket) {
		t.Errorf("a piece given to a session: %v", err)
	}
	r.run(2 * time.Second)
	for after, want := range map[int]bool{0: true, -1: true, host.ConfirmedFrame() + 1: false} {
		if _, _, err := host.AppendFeed(nil, after); err == nil || errors.Is(err, ErrSpectatorBehind) != want {
			t.Errorf("feeding after frame %d: %v", after, err)
		}
	}
}

func TestASpectatorNoticesItsOwnDesync(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1)
	v := r.join(profile("city"))
	v.game.slipAt = 50
	r.each = func(int, *player) { r.serve(v); v.Tick() }
	r.run(2 * second)
	if d, ok := v.Desync(); !ok || d.AgreedFrame >= 50 || d.AgreedFrame < 45 || d.DiffersAt < 50 || d.DiffersAt > 55 {
		t.Errorf("%v, %+v", v.Status(), d)
	}
	r.finish()
}
