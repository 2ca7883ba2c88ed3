//go:build !js

package netp2p_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

func TestSizes(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		wantErr(t, h.link.Send(make([]byte, netp2p.MaxPacket+1)), neterror.ErrTooLarge)
		wantErr(t, h.link.SendReliable(make([]byte, netp2p.MaxMessage+1)), neterror.ErrTooLarge)
		time.Sleep(time.Second)
		for _, size := range []int{0, 1, 15, 16, 17, netp2p.MaxPacket} {
			packet, sent := bytes.Repeat([]byte{0xff}, size), time.Now()
			before := h.Sent()
			wantErr(t, h.link.Send(packet), nil)
			if time.Sleep(time.Microsecond); size == netp2p.MaxPacket && h.Sent().Bytes-before.Bytes > 1200 {
				t.Errorf("the largest packet took %d bytes", h.Sent().Bytes-before.Bytes)
			}
			time.Sleep(time.Second)
			if p, ok := g.link.Receive(); !ok || !bytes.Equal(p.Data, packet) || p.At.Sub(sent) != clean.Delay {
				t.Errorf("%d bytes came as %d, after %v (%v)", size, len(p.Data), p.At.Sub(sent), ok)
			}
		}
		for _, size := range []int{0, 1, 8 << 10, 8<<10 + 1, 256 << 10} {
			say(t, h.link, strings.Repeat("x", size))
			hear(t, g.link, strings.Repeat("x", size))
		}
	})
}

func TestQueuesAreBoundedAndSendsNeverWait(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		h, g := duel(t, in, clean)
		for i := range 300 {
			wantErr(t, h.link.Send([]byte{byte(i >> 8), byte(i)}), nil)
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Second)
		if p, _ := g.link.Receive(); !bytes.Equal(p.Data, []byte{0, 300 - 256}) {
			t.Errorf("the oldest packet kept is %v", p.Data)
		}

		g.SetDown(true)
		began, before := time.Now(), h.Sent().Bytes
		for range 1000 {
			wantErr(t, h.link.Send(make([]byte, netp2p.MaxPacket)), nil)
		}
		for range 3 {
			wantErr(t, h.link.SendReliable(make([]byte, netp2p.MaxMessage)), nil)
		}
		wantErr(t, h.link.SendReliable(make([]byte, netp2p.MaxMessage)), netp2p.ErrBacklog)
		if time.Since(began) != 0 {
			t.Errorf("sending waited %v", time.Since(began))
		}
		if time.Sleep(50 * time.Millisecond); h.Sent().Bytes-before > 128<<10 {
			t.Errorf("%d bytes went into a dead line", h.Sent().Bytes-before)
		}
	})
}

func TestTheLastMessagesArriveBeforeTheGoodbye(t *testing.T) {
	for _, leaver := range []string{"host", "guest"} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			a, b := duel(t, in, continent)
			if leaver == "guest" {
				a, b = b, a
			}
			evidence := strings.Repeat("evidence", 8<<10)
			say(t, a.link, evidence)
			_ = a.room.Close()
			wantErr(t, a.link.Err(), netp2p.ErrClosed)
			_, err := a.room.Accept(t.Context())
			wantErr(t, err, netp2p.ErrClosed)
			wantErr(t, b.link.Err(), nil)
			hear(t, b.link, evidence)
			wantErr(t, b.link.Err(), netp2p.ErrLeft)
		})
	}
}

func TestCloseNeverHangs(t *testing.T) {
	for _, trouble := range []string{"none", "blackout", "long blackout", "both at once"} {
		scene(t, func(t *testing.T, in *virtualnet.Internet) {
			h, g, _ := duelOnServer(t, in, virtualnet.Symmetric, virtualnet.Symmetric, netp2p.Config{})
			limit := 600 * time.Millisecond
			switch trouble {
			case "blackout", "long blackout":
				if h.SetDown(true); trouble == "long blackout" {
					time.Sleep(3 * time.Second)
				}
				say(t, h.link, "unheard")
				limit = 4 * time.Second
			case "both at once":
				go func() { _ = g.room.Close() }()
			}
			began := time.Now()
			if err := errors.Join(h.room.Close(), h.room.Close(), h.link.Close()); err != nil || time.Since(began) > limit {
				t.Errorf("%s: closing took %v: %v", trouble, time.Since(began), err)
			}
		})
	}
}
