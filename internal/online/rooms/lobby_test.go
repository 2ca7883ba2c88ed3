//go:build !js

package rooms

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

func (s *stage) wantList(server string, want ...string) []Listing {
	s.Helper()
	rooms, err := List(s.address(), server, "chess")
	s.want(err, nil)
	var got []string
	for _, l := range rooms {
		got = append(got, fmt.Sprintf("%s by %s %d/%d+%d open=%v", l.Title, l.HostName, l.Seated, l.Players, l.Spectators, l.Open))
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the list is %q; want %q", got, want)
	}
	return rooms
}

func TestThePublicList(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		url, chess := s.server.URL(), Options{Game: "chess"}
		s.keep(Host(s.address(), url, Options{Game: "chess", Title: "private"}))
		s.keep(Host(s.address(), url, Options{Game: "go", Title: "another game", Public: true}))
		old := s.keep(Host(s.address(), url, Options{Game: "chess", Title: "old", HostName: "Ann", Public: true, Players: 3}))
		s.keep(Host(s.address(), url, Options{Game: "chess", Title: "new", HostName: "Bo", Public: true}))
		invite := s.wantList(url, "new by Bo 1/2+0 open=true", "old by Ann 1/3+0 open=true")[0].Invite
		s.keep(Join(s.address(), invite, chess))
		s.keep(Join(s.address(), invite, Options{Game: "chess", Spectate: true}))
		s.wantList(url, "old by Ann 1/3+0 open=true", "new by Bo 2/2+1 open=false")
		old.Lock(true)
		s.wantList(url, "new by Bo 2/2+1 open=false", "old by Ann 1/3+0 open=false")
		_ = old.Close()
		s.wantList(url, "new by Bo 2/2+1 open=false")
	})
}

func TestNamesArePlainText(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		s.raw(`{"type":"host","version":1,"game":"chess","players":2,"instance":"a","public":true,
			"title":" \u001b[2J<b>x</b>\n\u202e y\u0000 ","host_name":"` + strings.Repeat("é", 5000) + `"}`)
		s.raw(`{"type":"host","version":1,"game":"chess","players":2,"instance":"a","public":true,"rules":"\u001b[2J"}`)
		s.refused(neterror.ErrBadConfig)(Host(s.address(), s.server.URL(), Options{Rules: "\xff"}))
		time.Sleep(time.Second)
		s.wantList(s.server.URL(), "[2J<b>x</b> y by "+strings.Repeat("é", 40)+" 1/2+0 open=true")
	})
}

func TestAFullListFitsOneMessage(t *testing.T) {
	onStage(t, ServerOptions{Limits: Limits{RoomsPerAddress: 200, ConnectionsPerAddress: 200}}, func(s *stage) {
		ctx, long := s.address(), strings.Repeat("<", 64)
		for range maxListings + 5 {
			s.keep(Host(ctx, s.server.URL(), Options{Game: long, Rules: long, Title: long, HostName: long, Public: true}))
		}
		if rooms, err := List(ctx, s.server.URL(), long); err != nil || len(rooms) != maxListings {
			s.Errorf("%d rooms, %v", len(rooms), err)
		}
	})
}

// queue starts a quick match. Its seat comes out of the channel.
func (s *stage) queue(ctx context.Context, server, rules string) <-chan *Client {
	seat := make(chan *Client, 1)
	go func() {
		if c, err := QuickMatch(ctx, server, Options{Game: "chess", Rules: rules}); err == nil {
			seat <- c
		}
	}()
	return seat
}

func (s *stage) wantPair(a, b <-chan *Client) {
	s.Helper()
	if time.Sleep(3 * time.Second); len(a)+len(b) != 2 {
		s.Fatalf("%d of 2 have a seat", len(a)+len(b))
	}
	x, y := s.keep(<-a, nil), s.keep(<-b, nil)
	s.want(x.Signal(s.next(x, PeerPresent).Peer, []byte("1")), nil)
	s.next(y, PeerPresent)
	s.next(y, PeerSignal)
}

func TestQuickMatchPairsOnlyEqualRules(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		url := s.server.URL()
		impatient, cancel := context.WithCancel(s.address())
		s.queue(impatient, url, "v1")
		time.Sleep(time.Second)
		cancel()
		crasher := s.in.Machine(virtualnet.Public, virtualnet.Line{})
		s.queue(crasher.Context(s.Context()), url, "v2")
		time.Sleep(time.Second)
		crasher.Crash()
		time.Sleep(time.Second)

		first, second := s.queue(s.address(), url, "v1"), s.queue(s.address(), url, "v2")
		time.Sleep(10 * time.Minute)
		s.cloud.Crash()
		time.Sleep(5 * time.Second)
		s.listen(ServerOptions{})
		if time.Sleep(time.Second); len(first)+len(second) > 0 || s.server.Stats().Waiting != 2 {
			s.Fatalf("%d were paired, and %d wait", len(first)+len(second), s.server.Stats().Waiting)
		}
		s.wantPair(first, s.queue(s.address(), url, "v1"))
		s.wantPair(second, s.queue(s.address(), url, "v2"))
		s.wantList(url)
	})
}

func TestTheClientsAddressBehindProxies(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range [][3]string{
		{"10.0.0.1:1", "203.0.113.7", "203.0.113.7"},
		{"10.0.0.1:1", "1.1.1.1, 203.0.113.7:4000, 10.0.0.2", "203.0.113.7"},
		{"[::ffff:10.0.0.1]:1", "2001:db8::1", "2001:db8::1"},
		{"10.0.0.1:1", "unknown", "10.0.0.1"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"203.0.113.7:1", "1.1.1.1", "203.0.113.7"},
	} {
		if got := clientAddress(&http.Request{RemoteAddr: c[0], Header: http.Header{"X-Forwarded-For": {c[1]}}}, proxies); got.String() != c[2] {
			t.Errorf("from %s for %q: %s; want %s", c[0], c[1], got, c[2])
		}
	}
}

// memoryBus delivers after a millisecond, in order, and can lose messages.
type memoryBus struct {
	deliveries chan func()

	mu       sync.Mutex
	handlers map[*string]func([]byte) []byte
	lose     func(subject string, data []byte) bool
}

func (b *memoryBus) subscribers(subject string, data []byte) (found []func([]byte) []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for s, handle := range b.handlers {
		if *s == subject && (b.lose == nil || !b.lose(subject, data)) {
			found = append(found, handle)
		}
	}
	return found
}

func (b *memoryBus) Publish(subject string, data []byte) error {
	for _, handle := range b.subscribers(subject, data) {
		b.deliveries <- func() { handle(data) }
	}
	return nil
}

func (b *memoryBus) Ask(_ context.Context, subject string) ([]byte, error) {
	if found := b.subscribers(subject, nil); len(found) > 0 {
		return found[0](nil), nil
	}
	return nil, nil
}

func (b *memoryBus) Subscribe(subject string, handle func([]byte) []byte) (func(), error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.handlers[&subject] = handle
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.handlers, &subject)
	}, nil
}

func onCluster(t *testing.T, play func(a, b *stage, bus *memoryBus)) {
	synctest.Test(t, func(t *testing.T) {
		bus := &memoryBus{deliveries: make(chan func(), 1<<12), handlers: map[*string]func([]byte) []byte{}}
		go func() {
			for deliver := range bus.deliveries {
				time.Sleep(time.Millisecond)
				deliver()
			}
		}()
		t.Cleanup(func() { time.Sleep(time.Minute); close(bus.deliveries); time.Sleep(time.Second) })
		in := virtualnet.New(t)
		a, b := &stage{T: t, in: in}, &stage{T: t, in: in}
		for _, s := range []*stage{a, b} {
			s.cloud = in.Machine(virtualnet.Public, virtualnet.Line{})
			s.bus = bus
			s.listen(ServerOptions{})
		}
		play(a, b, bus)
	})
}

func TestTwoWhoQueueAtOnceOnTwoServersMeet(t *testing.T) {
	onCluster(t, func(a, b *stage, _ *memoryBus) {
		a.wantPair(a.queue(a.address(), a.server.URL(), ""), b.queue(b.address(), b.server.URL(), ""))
	})
}

func TestATunnelThatLosesAMessageIsMadeAgain(t *testing.T) {
	onCluster(t, func(a, b *stage, bus *memoryBus) {
		h := a.keep(Host(a.address(), a.server.URL(), Options{Game: "chess", Code: "TEST", Public: true, Title: "far", HostName: "Ann"}))
		a.refused(neterror.ErrCodeInUse)(Host(a.address(), b.server.URL(), Options{Code: "test"}))
		a.refused(neterror.ErrNoRoom)(Join(a.address(), b.server.URL()+"/r/NOPE", Options{}))
		time.Sleep(2 * time.Second)
		g := a.keep(Join(a.address(), a.wantList(b.server.URL(), "far by Ann 1/2+0 open=true")[0].Invite, Options{Game: "chess"}))
		guest := a.next(h, PeerPresent).Peer
		a.next(g, PeerPresent)
		if got := g.ICEServers()[0].URL; got != "stun:"+a.cloud.IP().String()+":7777" {
			a.Errorf("the guest's STUN server is %s, not the room's own", got)
		}

		lost := false
		bus.mu.Lock()
		bus.lose = func(subject string, _ []byte) (lose bool) {
			lose = !lost && strings.HasPrefix(subject, serverSubject)
			lost = lost || lose
			return lose
		}
		bus.mu.Unlock()
		a.want(h.Signal(guest, []byte("1")), nil)
		a.want(h.Signal(guest, []byte("2")), nil)
		for _, kind := range []EventKind{ServerLost, ServerBack, PeerPresent} {
			a.next(g, kind)
		}
		a.next(h, PeerPresent)
		_ = g.Close()
		a.next(h, PeerLeft)
		time.Sleep(3 * time.Second)
		for _, c := range []*cluster{a.server.cluster, b.server.cluster} {
			c.mu.Lock()
			if len(c.tunnels) > 0 {
				a.Errorf("%d tunnels are left", len(c.tunnels))
			}
			c.mu.Unlock()
		}
	})
}
