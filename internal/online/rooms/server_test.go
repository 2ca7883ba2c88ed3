//go:build !js

package rooms

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// stage is a server on a simulated internet, in virtual time.
type stage struct {
	*testing.T
	in     *virtualnet.Internet
	cloud  *virtualnet.Machine
	server *Server
	bus    Bus // nil for a server that is alone
}

func onStage(t *testing.T, o ServerOptions, play func(*stage)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		s := &stage{T: t, in: virtualnet.New(t)}
		s.cloud = s.in.Machine(virtualnet.Public, virtualnet.Line{})
		s.listen(o)
		play(s)
	})
}

func (s *stage) listen(o ServerOptions) {
	server, err := Listen(WithBus(s.cloud.Context(s.Context()), s.bus), "7777", o)
	s.want(err, nil)
	s.Cleanup(func() { _ = server.Close() })
	s.server = server
}

// address returns the context of a new machine.
func (s *stage) address() context.Context {
	return s.in.Machine(virtualnet.Public, virtualnet.Line{Delay: time.Millisecond}).Context(s.Context())
}

func (s *stage) want(got, want error) {
	s.Helper()
	if !errors.Is(got, want) {
		s.Fatalf("got error %v; want %v", got, want)
	}
}

func (s *stage) keep(c *Client, err error) *Client {
	s.Helper()
	s.want(err, nil)
	s.Cleanup(func() { _ = c.Close() })
	return c
}

func (s *stage) refused(want error) func(*Client, error) {
	return func(c *Client, err error) {
		s.Helper()
		if err == nil {
			_ = c.Close()
		}
		s.want(err, want)
	}
}

func (s *stage) next(c *Client, want EventKind) Event {
	s.Helper()
	select {
	case e := <-c.Events():
		if e.Kind != want {
			s.Fatalf("got %+v (%v); want kind %d", e, c.Err(), want)
		}
		return e
	case <-time.After(time.Minute):
		s.Fatalf("no event of kind %d", want)
		return Event{}
	}
}

// raw connects with no client, and sends the given messages.
func (s *stage) raw(messages ...string) *websocket.Conn {
	ctx := s.address()
	ws, _, err := websocket.Dial(ctx, s.server.URL()+socketPath, dialOptions(ctx)) //nolint:bodyclose // Dial owns the body.
	s.want(err, nil)
	s.Cleanup(func() { _ = ws.CloseNow() })
	go func() {
		for _, m := range messages {
			_ = ws.Write(ctx, websocket.MessageText, []byte(m))
		}
	}()
	return ws
}

const rawHost = `{"type":"host","version":1,"code":"TEST","players":4,"instance":"raw"}`

func TestRefusals(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		ctx := s.address()
		invite := s.keep(Host(ctx, s.server.URL(), Options{Code: "test", Game: "chess"})).Invite().String()
		s.refused(neterror.ErrCodeInUse)(Host(ctx, s.server.URL(), Options{Code: "TEST"}))
		s.refused(neterror.ErrNoRoom)(Join(ctx, invite+"X", Options{Game: "chess"}))
		s.refused(neterror.ErrMismatch)(Join(ctx, invite, Options{Game: "go"}))
		s.refused(neterror.ErrBadInvite)(Join(ctx, "hello", Options{}))
		s.refused(neterror.ErrUnreachable)(Join(ctx, "nowhere.example/r/TEST", Options{}))
		s.refused(neterror.ErrUnreachable)(Join(ctx, s.cloud.IP().String()+":1/r/TEST", Options{}))
		s.keep(Join(ctx, invite, Options{Game: "chess"}))
		s.refused(neterror.ErrRoomFull)(Join(ctx, invite, Options{Game: "chess"}))

		s.cloud.SetDown(true)
		began := time.Now()
		if s.refused(neterror.ErrUnreachable)(Join(ctx, invite, Options{})); time.Since(began) != 8*time.Second {
			s.Errorf("a host that never answers took %v", time.Since(began))
		}
		cancelled, cancel := context.WithCancel(ctx)
		time.AfterFunc(time.Second, cancel)
		s.refused(context.Canceled)(Join(cancelled, invite, Options{}))
	})
}

func TestAPlayersServerOpensNoRoomForOthers(t *testing.T) {
	onStage(t, ServerOptions{Embedded: true}, func(s *stage) {
		s.refused(refuseEmbedded)(Host(s.address(), s.server.URL(), Options{}))
		s.keep(s.server.Host(s.cloud.Context(s.Context()), Options{}))
	})
}

func TestBadMessagesAreRefusedByName(t *testing.T) {
	flood := []string{rawHost}
	for range 2100 {
		flood = append(flood, `{"type":"lock"}`)
	}
	for _, c := range []struct {
		messages []string
		want     refusal
		within   time.Duration
	}{
		{[]string{"hello"}, refuseMalformed, 0},
		{[]string{strings.Repeat("[", 16000)}, refuseMalformed, 0},
		{[]string{`{"type":"signal","version":1,"instance":"a"}`}, refuseMalformed, 0},
		{[]string{rawHost, `{"type":"signal","peer":{"seat":-1}}`}, refuseMalformed, 0},
		{[]string{`{"type":"join","version":2,"code":{"new":"shape"}}`}, refuseVersion, 0},
		{[]string{`{"type":"join","version":2}`}, refuseVersion, 0},
		{[]string{`{"type":"list"}`}, refuseVersion, 0},
		{[]string{rawHost, strings.Repeat(" ", 1<<20)}, refuseSize, 0},
		{flood, refuseRate, 0},
		{nil, refuseIdle, 10 * time.Second},
		{[]string{rawHost, `{"type":"from a later version"}`}, refuseIdle, time.Minute},
	} {
		onStage(t, ServerOptions{}, func(s *stage) {
			began, ws := time.Now(), s.raw(c.messages...)
			var last message
			for last.Type != typeRefuse {
				_, data, err := ws.Read(s.Context())
				s.want(err, nil)
				last, _ = decode(data)
			}
			if took := time.Since(began).Truncate(time.Second); last.Refusal != c.want || last.Version != protocolVersion || took != c.within {
				s.Errorf("refused with %s after %v; want %s after %v", string(last.Refusal), took, string(c.want), c.within)
			}
			if _, _, err := ws.Read(s.Context()); err == nil {
				s.Error("the server went on talking")
			}
		})
	}
}

func TestLimitsOnRoomsAndConnections(t *testing.T) {
	onStage(t, ServerOptions{Limits: Limits{Rooms: 3, RoomsPerAddress: 2, ConnectionsPerAddress: 3}}, func(s *stage) {
		a, b, server := s.address(), s.address(), s.server.URL()
		first, second := s.keep(Host(a, server, Options{})), s.keep(Host(a, server, Options{}))
		s.refused(refuseRooms)(Host(a, server, Options{}))
		// A refused connection counts for the second that it lingers.
		time.Sleep(2 * time.Second)
		s.keep(Host(b, server, Options{}))
		s.refused(refuseBusy)(Host(b, server, Options{}))
		s.keep(Join(a, first.Invite().String(), Options{}))
		s.refused(refuseConnections)(Join(a, second.Invite().String(), Options{}))
		_ = second.Close()
		time.Sleep(2 * time.Second)
		s.keep(Host(a, server, Options{}))
	})
}

func TestGuessingCodesIsLimited(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		invite, guesser := s.keep(Host(s.address(), s.server.URL(), Options{Players: 3})).Invite().String(), s.address()
		for i := range 10 {
			s.refused(neterror.ErrNoRoom)(Join(guesser, fmt.Sprint(s.server.URL(), "/r/CODE", i), Options{}))
		}
		s.refused(refuseGuesses)(Join(guesser, invite, Options{}))
		s.refused(neterror.ErrLimit)(Host(guesser, s.server.URL(), Options{Code: "CODE"}))
		s.keep(Join(s.address(), invite, Options{}))
		time.Sleep(6 * time.Second)
		s.keep(Join(guesser, invite, Options{}))
	})
}

func TestASlowReaderHoldsUpNobody(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		h := s.keep(Host(s.address(), s.server.URL(), Options{Code: "TEST", Players: 3}))
		s.raw(`{"type":"join","version":1,"code":"TEST","instance":"slow"}`)
		slow := s.next(h, PeerPresent).Peer
		g := s.keep(Join(s.address(), h.Invite().String(), Options{}))
		s.next(g, PeerPresent)
		s.next(g, PeerPresent)
		quick := s.next(h, PeerPresent).Peer
		for range 300 {
			began := time.Now()
			s.want(h.Signal(slow, []byte(`"`+strings.Repeat("x", 15000)+`"`)), nil)
			s.want(h.Signal(quick, []byte("1")), nil)
			if s.next(g, PeerSignal); time.Since(began) > 5*time.Millisecond {
				s.Fatalf("a signal took %v", time.Since(began))
			}
		}
		time.Sleep(writeWait + 2*time.Second)
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		if s.server.rooms["TEST"].seats[slow.Seat].member != nil {
			s.Error("the slow reader is still connected")
		}
	})
}

// idleConn ends when either direction has been quiet for 20 s, like the
// strictest of proxies.
type idleConn struct{ net.Conn }

func (c idleConn) Read(b []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(20 * time.Second))
	return c.Conn.Read(b)
}

func TestAHostWaitsAnHourBehindAProxyThatDropsIdleConnections(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		proxy := sockets.From(s.cloud.Context(s.Context()))
		listener, err := proxy.Listen(s.Context(), "tcp", ":80")
		s.want(err, nil)
		go func() {
			front, _ := listener.Accept()
			back, _ := proxy.Dial(s.Context(), "tcp", "127.0.0.1:7777")
			go func() { _, _ = io.Copy(front, idleConn{back}); _ = front.Close() }()
			_, _ = io.Copy(back, idleConn{front})
			_ = back.Close()
		}()
		h := s.keep(Host(s.address(), s.cloud.IP().String(), Options{}))
		credentials := h.ICEServers()[1].Username
		time.Sleep(time.Hour)
		s.keep(Join(s.address(), s.server.URL()+"/r/"+h.Invite().Code, Options{}))
		if s.next(h, PeerPresent); h.ICEServers()[1].Username == credentials {
			s.Error("the relay's credentials were not renewed")
		}
	})
}

func TestAWaitingHostGetsItsRoomBackFromARestartedServer(t *testing.T) {
	onStage(t, ServerOptions{}, func(s *stage) {
		h := s.keep(Host(s.address(), s.server.URL(), Options{}))
		s.cloud.Crash()
		s.next(h, ServerLost)
		time.Sleep(time.Minute)
		s.listen(ServerOptions{})
		s.next(h, ServerBack)
		s.keep(Join(s.address(), h.Invite().String(), Options{}))
		s.next(h, PeerPresent)
	})
}

func listenOnLoopback(t *testing.T, o ServerOptions) *Server {
	server, err := Listen(t.Context(), "127.0.0.1:0", o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestOriginsAreChecked(t *testing.T) {
	server := listenOnLoopback(t, ServerOptions{Origins: []string{"*.example.org"}})
	for origin, want := range map[string]bool{server.URL(): true, "https://play.example.org": true, "https://example.com": false, "null": false} {
		o := dialOptions(t.Context())
		o.HTTPHeader = http.Header{"Origin": {origin}}
		ws, _, err := websocket.Dial(t.Context(), server.URL()+socketPath, o) //nolint:bodyclose // Dial owns the body.
		if (err == nil) != want {
			t.Errorf("from %s: %v", origin, err)
		}
		if err == nil {
			_ = ws.CloseNow()
		}
	}
}

func TestBehindAReverseProxyWithAPrefix(t *testing.T) {
	page := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "page for ", r.URL.Path) })
	target, _ := url.Parse(listenOnLoopback(t, ServerOptions{Web: page}).URL())
	proxy := httptest.NewServer(http.StripPrefix("/play", httputil.NewSingleHostReverseProxy(target)))
	defer proxy.Close()
	s := &stage{T: t}
	h := s.keep(Host(t.Context(), proxy.URL+"/play/", Options{Code: "TEST"}))
	s.keep(Join(t.Context(), h.Invite().String(), Options{}))
	response, err := http.Get(h.Invite().String())
	s.want(err, nil)
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); string(body) != "page for /r/TEST" {
		t.Errorf("the invite's page is %q", body)
	}
}
