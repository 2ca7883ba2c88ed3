//go:build !js

package signaling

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
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// stage is a server on a simulated internet, in virtual time.
type stage struct {
	*testing.T
	in     *virtualnet.Internet
	cloud  *virtualnet.Machine
	server *Server
}

func onStage(t *testing.T, o Config, play func(*stage)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		s := &stage{T: t, in: virtualnet.New(t)}
		s.cloud = s.in.Machine(virtualnet.Public, virtualnet.Line{})
		s.listen(o)
		play(s)
	})
}

func (s *stage) listen(o Config) {
	server, err := Listen(s.cloud.Context(s.Context()), "7777", o)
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

func (s *stage) keep(c *rooms.Client, err error) *rooms.Client {
	s.Helper()
	s.want(err, nil)
	s.Cleanup(func() { _ = c.Close() })
	return c
}

func (s *stage) refused(want error) func(*rooms.Client, error) {
	return func(c *rooms.Client, err error) {
		s.Helper()
		if err == nil {
			_ = c.Close()
		}
		s.want(err, want)
	}
}

func (s *stage) next(c *rooms.Client, want rooms.EventKind) rooms.Event {
	s.Helper()
	select {
	case e := <-c.Events():
		if e.Kind != want {
			s.Fatalf("got %+v (%v); want kind %d", e, c.Err(), want)
		}
		return e
	case <-time.After(time.Minute):
		s.Fatalf("no event of kind %d", want)
		return rooms.Event{}
	}
}

func dialOptions(ctx context.Context) *websocket.DialOptions {
	transport := &http.Transport{DialContext: sockets.From(ctx).Dial, DisableKeepAlives: true}
	return &websocket.DialOptions{Subprotocols: []string{rooms.Subprotocol}, HTTPClient: &http.Client{Transport: transport}}
}

// raw connects with no client, and sends the given messages.
func (s *stage) raw(messages ...string) *websocket.Conn {
	ctx := s.address()
	ws, _, err := websocket.Dial(ctx, s.server.URL()+rooms.SocketPath, dialOptions(ctx)) //nolint:bodyclose // Dial owns the body.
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
	onStage(t, Config{}, func(s *stage) {
		ctx := s.address()
		invite := s.keep(rooms.Host(ctx, s.server.URL(), rooms.Options{Code: "test", Game: "chess"})).Invite().String()
		s.refused(neterror.ErrCodeInUse)(rooms.Host(ctx, s.server.URL(), rooms.Options{Code: "TEST"}))
		s.refused(neterror.ErrNoRoom)(rooms.Join(ctx, invite+"X", rooms.Options{Game: "chess"}))
		s.refused(neterror.ErrMismatch)(rooms.Join(ctx, invite, rooms.Options{Game: "go"}))
		s.refused(neterror.ErrBadInvite)(rooms.Join(ctx, "hello", rooms.Options{}))
		s.refused(neterror.ErrUnreachable)(rooms.Join(ctx, "nowhere.example/r/TEST", rooms.Options{}))
		s.refused(neterror.ErrUnreachable)(rooms.Join(ctx, s.cloud.IP().String()+":1/r/TEST", rooms.Options{}))
		s.keep(rooms.Join(ctx, invite, rooms.Options{Game: "chess"}))
		s.refused(neterror.ErrRoomFull)(rooms.Join(ctx, invite, rooms.Options{Game: "chess"}))

		s.cloud.SetDown(true)
		began := time.Now()
		if s.refused(neterror.ErrUnreachable)(rooms.Join(ctx, invite, rooms.Options{})); time.Since(began) != 8*time.Second {
			s.Errorf("a host that never answers took %v", time.Since(began))
		}
		cancelled, cancel := context.WithCancel(ctx)
		time.AfterFunc(time.Second, cancel)
		s.refused(context.Canceled)(rooms.Join(cancelled, invite, rooms.Options{}))
	})
}

func TestAPlayersServerOpensNoRoomForOthers(t *testing.T) {
	onStage(t, Config{Embedded: true}, func(s *stage) {
		s.refused(rooms.RefuseEmbedded)(rooms.Host(s.address(), s.server.URL(), rooms.Options{}))
		connect := func() (rooms.Conn, error) { return s.server.Connect() }
		s.keep(rooms.HostInProcess(s.Context(), s.server.URL(), connect, rooms.Options{}))
	})
}

func TestBadMessagesAreRefusedByName(t *testing.T) {
	flood := []string{rawHost}
	for range 2100 {
		flood = append(flood, `{"type":"lock"}`)
	}
	for _, c := range []struct {
		messages []string
		want     rooms.Refusal
		within   time.Duration
	}{
		{[]string{"hello"}, rooms.RefuseMalformed, 0},
		{[]string{strings.Repeat("[", 16000)}, rooms.RefuseMalformed, 0},
		{[]string{`{"type":"signal","version":1,"instance":"a"}`}, rooms.RefuseMalformed, 0},
		{[]string{rawHost, `{"type":"signal","peer":{"seat":-1}}`}, rooms.RefuseMalformed, 0},
		{[]string{`{"type":"join","version":2,"code":{"new":"shape"}}`}, rooms.RefuseVersion, 0},
		{[]string{`{"type":"join","version":2}`}, rooms.RefuseVersion, 0},
		{[]string{`{"type":"list"}`}, rooms.RefuseVersion, 0},
		{[]string{rawHost, strings.Repeat(" ", 1<<20)}, rooms.RefuseSize, 0},
		{flood, rooms.RefuseRate, 0},
		{nil, rooms.RefuseIdle, 10 * time.Second},
		{[]string{rawHost, `{"type":"from a later version"}`}, rooms.RefuseIdle, time.Minute},
	} {
		onStage(t, Config{}, func(s *stage) {
			began, ws := time.Now(), s.raw(c.messages...)
			var last rooms.Message
			for last.Type != rooms.TypeRefuse {
				_, data, err := ws.Read(s.Context())
				s.want(err, nil)
				last, _ = rooms.Decode(data)
			}
			if took := time.Since(began).Truncate(time.Second); last.Refusal != c.want || last.Version != rooms.Version || took != c.within {
				s.Errorf("refused with %s after %v; want %s after %v", string(last.Refusal), took, string(c.want), c.within)
			}
			if _, _, err := ws.Read(s.Context()); err == nil {
				s.Error("the server went on talking")
			}
		})
	}
}

func TestLimitsOnRoomsAndConnections(t *testing.T) {
	onStage(t, Config{Limits: Limits{Rooms: 3, RoomsPerAddress: 2, ConnectionsPerAddress: 3}}, func(s *stage) {
		a, b, server := s.address(), s.address(), s.server.URL()
		first, second := s.keep(rooms.Host(a, server, rooms.Options{})), s.keep(rooms.Host(a, server, rooms.Options{}))
		s.refused(rooms.RefuseRooms)(rooms.Host(a, server, rooms.Options{}))
		// A refused connection counts for the second that it lingers.
		time.Sleep(2 * time.Second)
		s.keep(rooms.Host(b, server, rooms.Options{}))
		s.refused(rooms.RefuseBusy)(rooms.Host(b, server, rooms.Options{}))
		s.keep(rooms.Join(a, first.Invite().String(), rooms.Options{}))
		s.refused(rooms.RefuseConnections)(rooms.Join(a, second.Invite().String(), rooms.Options{}))
		_ = second.Close()
		time.Sleep(2 * time.Second)
		s.keep(rooms.Host(a, server, rooms.Options{}))
	})
}

func TestGuessingCodesIsLimited(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		invite, guesser := s.keep(rooms.Host(s.address(), s.server.URL(), rooms.Options{Players: 3})).Invite().String(), s.address()
		for i := range 10 {
			s.refused(neterror.ErrNoRoom)(rooms.Join(guesser, fmt.Sprint(s.server.URL(), "/r/CODE", i), rooms.Options{}))
		}
		s.refused(rooms.RefuseGuesses)(rooms.Join(guesser, invite, rooms.Options{}))
		s.refused(neterror.ErrLimit)(rooms.Host(guesser, s.server.URL(), rooms.Options{Code: "CODE"}))
		s.keep(rooms.Join(s.address(), invite, rooms.Options{}))
		time.Sleep(6 * time.Second)
		s.keep(rooms.Join(guesser, invite, rooms.Options{}))
	})
}

func TestASlowReaderHoldsUpNobody(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		h := s.keep(rooms.Host(s.address(), s.server.URL(), rooms.Options{Code: "TEST", Players: 3}))
		s.raw(`{"type":"join","version":1,"code":"TEST","instance":"slow"}`, `{"type":"ping"}`)
		slow := s.next(h, rooms.PeerPresent).Peer
		g := s.keep(rooms.Join(s.address(), h.Invite().String(), rooms.Options{}))
		s.next(g, rooms.PeerPresent)
		s.next(g, rooms.PeerPresent)
		quick := s.next(h, rooms.PeerPresent).Peer
		for range 300 {
			began := time.Now()
			s.want(h.Signal(slow, []byte(`"`+strings.Repeat("x", 15000)+`"`)), nil)
			s.want(h.Signal(quick, []byte("1")), nil)
			if s.next(g, rooms.PeerSignal); time.Since(began) > 5*time.Millisecond {
				s.Fatalf("a signal took %v", time.Since(began))
			}
		}
		time.Sleep(12 * time.Second)
		if s.server.Stats().Connections != 2 {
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
	onStage(t, Config{}, func(s *stage) {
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
		h := s.keep(rooms.Host(s.address(), s.cloud.IP().String(), rooms.Options{}))
		credentials := h.ICEServers()[1].Username
		time.Sleep(time.Hour)
		s.keep(rooms.Join(s.address(), s.server.URL()+"/r/"+h.Invite().Code, rooms.Options{}))
		if s.next(h, rooms.PeerPresent); h.ICEServers()[1].Username == credentials {
			s.Error("the relay's credentials were not renewed")
		}
	})
}

func TestAWaitingHostGetsItsRoomBackFromARestartedServer(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		h := s.keep(rooms.Host(s.address(), s.server.URL(), rooms.Options{}))
		s.cloud.Crash()
		s.next(h, rooms.ServerLost)
		time.Sleep(time.Minute)
		s.listen(Config{})
		s.next(h, rooms.ServerBack)
		s.keep(rooms.Join(s.address(), h.Invite().String(), rooms.Options{}))
		s.next(h, rooms.PeerPresent)
	})
}

func TestAGuestWhoClosesDuringARedialGivesUpItsSeat(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		const delay = 50 * time.Millisecond
		h := s.keep(rooms.Host(s.address(), s.server.URL(), rooms.Options{}))
		away := s.in.Machine(virtualnet.Public, virtualnet.Line{Delay: delay})
		g := s.keep(rooms.Join(away.Context(s.Context()), h.Invite().String(), rooms.Options{}))
		s.next(h, rooms.PeerPresent)
		s.next(g, rooms.PeerPresent)
		away.Move()
		g.Probe()
		s.next(g, rooms.ServerLost)
		time.Sleep(rooms.RedialPause(0) + delay)
		s.want(g.Close(), nil)
		s.keep(rooms.Join(s.address(), h.Invite().String(), rooms.Options{}))
	})
}

func listenOnLoopback(t *testing.T, o Config) *Server {
	server, err := Listen(t.Context(), "127.0.0.1:0", o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestOriginsAreChecked(t *testing.T) {
	server := listenOnLoopback(t, Config{Origins: []string{"*.example.org"}})
	for origin, want := range map[string]bool{server.URL(): true, "https://play.example.org": true, "https://example.com": false, "null": false} {
		o := dialOptions(t.Context())
		o.HTTPHeader = http.Header{"Origin": {origin}}
		ws, _, err := websocket.Dial(t.Context(), server.URL()+rooms.SocketPath, o) //nolint:bodyclose // Dial owns the body.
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
	target, _ := url.Parse(listenOnLoopback(t, Config{Web: page}).URL())
	proxy := httptest.NewServer(http.StripPrefix("/play", httputil.NewSingleHostReverseProxy(target)))
	defer proxy.Close()
	s := &stage{T: t}
	h := s.keep(rooms.Host(t.Context(), proxy.URL+"/play/", rooms.Options{Code: "TEST"}))
	s.keep(rooms.Join(t.Context(), h.Invite().String(), rooms.Options{}))
	response, err := http.Get(h.Invite().String())
	s.want(err, nil)
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); string(body) != "page for /r/TEST" {
		t.Errorf("the invite's page is %q", body)
	}
}
