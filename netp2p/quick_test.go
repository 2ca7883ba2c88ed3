//go:build !js

package netp2p_test

import (
	"context"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
)

type paired struct {
	room *netp2p.Room
	err  error
}

// queue starts a quick match, whose outcome comes out of the channel.
func queue(ctx context.Context, t *testing.T, c netp2p.Config) <-chan paired {
	outcome := make(chan paired, 1)
	go func() {
		room, err := netp2p.QuickMatch(ctx, c)
		outcome <- paired{room, err}
		if err == nil {
			<-t.Context().Done()
			_ = room.Close()
		}
	}()
	return outcome
}

func wantPair(t *testing.T, a, b <-chan paired, within time.Duration) {
	t.Helper()
	var links []*netp2p.Link
	late := time.After(within)
	for _, outcome := range []<-chan paired{a, b} {
		select {
		case p := <-outcome:
			wantErr(t, p.err, nil)
			links = append(links, accept(t, p.room))
		case <-late:
			t.Fatalf("%d of 2 have a partner after %v", len(links), within)
		}
	}
	talk(t, links[0], links[1])
}

func TestQuickMatchPairsOnlyEqualRulesAndRidesOutARestart(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		cloud := in.Machine(virtualnet.Public, virtualnet.Line{})
		url := serve(t, cloud).URL()
		ask := func(rules string) <-chan paired {
			return queue(in.Machine(virtualnet.PortRestricted, clean).Context(t.Context()), t, netp2p.Config{Server: url, Rules: rules})
		}
		first, second := ask("v1"), ask("v2")
		time.Sleep(10 * time.Minute)
		cloud.Crash()
		time.Sleep(5 * time.Second)
		server := serve(t, cloud)
		time.Sleep(time.Second)
		if st := server.Stats(); len(first)+len(second) > 0 || st.Waiting != 2 {
			t.Fatalf("%d were paired, and %d wait", len(first)+len(second), st.Waiting)
		}
		wantPair(t, first, ask("v1"), 3*time.Second)
		wantPair(t, second, ask("v2"), 3*time.Second)
		if st := server.Stats(); st.PublicRooms != 0 || st.Rooms != 2 {
			t.Errorf("%d rooms, of which %d are public", st.Rooms, st.PublicRooms)
		}
	})
}

func TestAFrozenPlayerCostsNobodyElseTheirPlaceInTheQueue(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server, frozen := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{})), in.Machine(virtualnet.Public, clean)
		c := netp2p.Config{Server: server.URL()}
		first := queue(frozen.Context(t.Context()), t, c)
		time.Sleep(time.Second)
		frozen.SetDown(true)
		healthy := queue(in.Machine(virtualnet.Public, clean).Context(t.Context()), t, c)
		time.Sleep(2500 * time.Millisecond)
		if st := server.Stats(); len(healthy) > 0 || st.Waiting != 1 || st.Rooms != 1 {
			t.Fatalf("the healthy player has %d outcomes, and the server %+v", len(healthy), st)
		}
		time.Sleep(5 * time.Second)
		frozen.SetDown(false)
		wantPair(t, first, healthy, 4*time.Second)
	})
}

// An older game, or any on an older server, is paired without being checked.
func TestAPartnerWhoSaysNothingIsGivenUp(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		ctx := in.Machine(virtualnet.Public, clean).Context(t.Context())
		c := netp2p.Config{Server: serve(t, in.Machine(virtualnet.Public, virtualnet.Line{})).URL()}
		mute, err := rooms.Queue(ctx, c.Server, rooms.Options{})
		wantErr(t, err, nil)
		t.Cleanup(func() { _ = mute.Close() })
		healthy := queue(ctx, t, c)
		time.Sleep(5 * time.Second)
		wantPair(t, healthy, queue(ctx, t, c), 2*time.Second)
	})
}

func TestCancellingAtAnyMomentCostsNobodyElseTheirPlaceAndLeavesNoRoom(t *testing.T) {
	for _, how := range []string{"cancels", "crashes"} {
		for after := 400 * time.Millisecond; after <= 2*time.Second; after += 200 * time.Millisecond {
			for _, healthyAt := range []time.Duration{0, 1900 * time.Millisecond} {
				scene(t, func(t *testing.T, in *virtualnet.Internet) {
					t.Logf("one asks at 1 s and %s %v later; the other asks at %v", how, after, healthyAt)
					server, fickle := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{})), in.Machine(virtualnet.Public, slow)
					c, healthy := netp2p.Config{Server: server.URL()}, make(chan (<-chan paired), 1)
					steady := in.Machine(virtualnet.Public, clean).Context(t.Context())
					time.AfterFunc(healthyAt, func() { healthy <- queue(steady, t, c) })
					time.Sleep(time.Second)
					ctx, cancel := context.WithCancel(fickle.Context(t.Context()))
					if after >= 1800*time.Millisecond {
						ctx = routes.WebRTCOnly(ctx) // or the two would be paired by then
					}
					queue(ctx, t, c)
					time.Sleep(after)
					if how == "crashes" {
						fickle.Crash()
					}
					cancel()
					wantPair(t, <-healthy, queue(fickle.Context(t.Context()), t, c), 8*time.Second)
					if st := server.Stats(); st.Rooms != 1 || st.Waiting != 0 {
						t.Errorf("the server has %+v", st)
					}
				})
			}
		}
	}
}

func TestAPlayerWhoCancelsAndAsksAgainIsNotPairedWithThemselves(t *testing.T) {
	scene(t, func(t *testing.T, in *virtualnet.Internet) {
		server, fickle := serve(t, in.Machine(virtualnet.Public, virtualnet.Line{})), in.Machine(virtualnet.Public, slow)
		for i := range 20 {
			ctx, cancel := context.WithTimeout(fickle.Context(t.Context()), time.Duration(5+i)*100*time.Millisecond)
			_, err := netp2p.QuickMatch(ctx, netp2p.Config{Server: server.URL()})
			cancel()
			wantErr(t, err, context.DeadlineExceeded)
		}
		time.Sleep(time.Second)
		if st := server.Stats(); st.Rooms != 0 {
			t.Errorf("%d rooms are left", st.Rooms)
		}
	})
}
