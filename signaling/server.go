//go:build !js

package signaling

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/logqueue"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/signaling/internal/relay"
)

const (
	// lastWordsWait lets out what is still to be sent at Close, which may be a
	// guest's only word that the host has left.
	lastWordsWait = 250 * time.Millisecond
	// closeWait bounds Close's wait for goroutines, which may be stuck in the Bus.
	closeWait = 2 * time.Second
)

var errNotMade = neterror.New(neterror.ErrBadConfig, nil, "this is a zero value; a Server comes from Listen, and a Conn from a Server")

// Server is a running room server, which only [Listen] makes. Its methods are safe for concurrent use.
type Server struct {
	config   Config
	log      *slog.Logger
	logQueue *logqueue.Queue
	public   netip.AddrPort
	web      *http.Server
	requests requestCounter
	relay    *relay.Server
	cluster  *cluster // nil without a bus
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	// Nothing that can wait is called under mu.
	mu       sync.Mutex
	registry *registry.Registry
	outboxes map[registry.ConnID]*rooms.Outbox
	referee  func(context.Context, *Conn)
	alarm    *time.Timer // for the registry's deadline
	alarmAt  time.Time
}

// Listen starts a server at an address such as ":7777". Players must reach that
// port number over TCP, and for the best play over UDP too; with port 0 the system
// picks one. The server runs until the caller's Shutdown or Close, and ctx bounds only
// the start.
func Listen(ctx context.Context, address string, c Config) (*Server, error) {
	publicIP, err := c.check()
	if err != nil {
		return nil, err
	}
	stack := sockets.From(ctx)
	udp, err := stack.UDP()
	if err != nil {
		return nil, listenError(address, err)
	}
	listener, packets, err := listenBoth(ctx, stack, udp, address)
	if err != nil {
		return nil, err
	}
	bound := sockets.AddrPort(listener.Addr())
	if !publicIP.IsValid() {
		publicIP = bound.Addr()
	}
	if publicIP.IsUnspecified() {
		publicIP = sockets.LANAddress(udp)
	}
	c.Limits = c.Limits.withDefaults()
	s := &Server{config: c, public: netip.AddrPortFrom(publicIP, bound.Port()), outboxes: map[registry.ConnID]*rooms.Outbox{}}
	s.log, s.logQueue = logqueue.New(c.Log)
	if _, none := packets.(*noUDP); none {
		s.log.Warn("this system opens no UDP socket, so there is no STUN or TURN here")
	}
	s.relay, err = relay.Start(packets, relay.Config{
		Net: udp, PublicIP: publicIP, AllowPrivate: c.RelayToPrivate, Log: s.log,
		Total: c.Limits.Relays, PerAddress: c.Limits.RelaysPerAddress, BytesPerSecond: c.Limits.RelayBytesPerSecond,
	})
	if err != nil {
		return nil, listenError(address, errors.Join(err, listener.Close(), packets.Close()))
	}
	name := rand.Text()
	s.registry = registry.New(registry.Config{
		Rooms: c.Limits.Rooms, RoomsPerAddress: c.Limits.RoomsPerAddress, ConnectionsPerAddress: c.Limits.ConnectionsPerAddress,
		GuessesPerMinute: c.Limits.GuessesPerMinute, Embedded: c.Embedded, Name: name, Random: rand.Reader, ICEServers: s.iceServers,
		Relays: c.Limits.Relays, RelaysPerAddress: c.Limits.RelaysPerAddress, RelayBytesPerSecond: c.Limits.RelayBytesPerSecond,
	})
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.web = s.newWebServer()
	if c.Bus != nil {
		if err := s.joinCluster(name); err != nil {
			return nil, neterror.New(neterror.ErrUnreachable, errors.Join(err, listener.Close(), s.Close()), "cannot share rooms with other servers: %v", err)
		}
	}
	if c.TLS != nil {
		listener = tls.NewListener(listener, c.TLS)
	}
	s.running.Go(func() { _ = s.web.Serve(listener) })
	return s, nil
}

// URL returns what players put in netp2p's Config.Server, such as
// "http://203.0.113.7:7777". Its address is Config.PublicIP, or else the one that
// the server listens on, or else the machine's on its own network.
func (s *Server) URL() string {
	if s.config.TLS != nil {
		return "https://" + s.public.String()
	}
	return "http://" + s.public.String()
}

// Stats is what a server holds now, and has done since it started.
type Stats struct {
	// Rooms counts them all, and the others are among those.
	Rooms, PublicRooms, RefereedRooms int
	// RefereedMatches are the refereed rooms that are full or locked.
	RefereedMatches int
	// Waiting is the number of players who wait for a quick match.
	Waiting int
	// Connections counts clients, and tunnels from other servers.
	Connections int
	// Relays is the number of TURN allocations.
	Relays int
	// WebSocketRelays counts the links that go through the server's WebSockets, once
	// for each direction.
	WebSocketRelays int
	// RoomsOpened counts the rooms that have been opened or restored.
	RoomsOpened uint64
	// Refusals counts the clients turned away, by the protocol's name for the reason.
	Refusals map[string]uint64
}

// Stats returns the server's own figures, not those of others on its Bus.
func (s *Server) Stats() Stats {
	if s.registry == nil {
		return Stats{}
	}
	s.mu.Lock()
	st := s.registry.Stats()
	s.mu.Unlock()
	if closed := s.requests.refused.Load(); closed > 0 {
		st.Refusals[string(rooms.RefuseConnections)] += closed
	}
	return Stats{
		Rooms: st.Rooms, PublicRooms: st.PublicRooms, RefereedRooms: st.RefereedRooms, RefereedMatches: st.RefereedMatches, Waiting: st.Waiting,
		Connections: st.Connections, Relays: s.relay.Allocations(), WebSocketRelays: st.Relays, RoomsOpened: st.RoomsOpened, Refusals: st.Refusals,
	}
}

// Shutdown stops listening and sends clients away. They redial, and get their
// rooms back from the next server at the address. Relayed and refereed matches
// cannot move, so Shutdown waits for them until ctx ends, and then calls Close.
func (s *Server) Shutdown(ctx context.Context) error {
	if s.registry == nil {
		return errNotMade
	}
	s.step(s.registry.Stop)
	_ = s.web.Shutdown(ctx)
	for st := s.Stats(); st.Relays+st.WebSocketRelays+st.RefereedRooms > 0 && ctx.Err() == nil; st = s.Stats() {
		time.Sleep(100 * time.Millisecond)
	}
	return s.Close()
}

// Close hangs up on everyone and frees the ports. Direct links between players
// go on. It can be called more than once.
func (s *Server) Close() error {
	if s.registry == nil {
		return errNotMade
	}
	s.step(s.registry.Close)
	for end := time.Now().Add(lastWordsWait); s.Stats().Connections > 0 && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
	// Under the lock, so that no connection is added to s.running after this.
	s.step(func(time.Time) {
		s.stop()
		for _, outbox := range s.outboxes {
			outbox.Close()
		}
	})
	err := errors.Join(s.web.Close(), s.relay.Close())
	ended := make(chan struct{})
	go func() { s.running.Wait(); close(ended) }()
	select {
	case <-ended:
	case <-time.After(closeWait):
		s.log.Warn("the bus is still busy")
	}
	s.logQueue.Flush()
	return err
}

// step makes a change to the registry, and carries out what comes of it.
func (s *Server) step(change func(now time.Time)) {
	for _, e := range s.stepLocked(change) {
		switch e.Kind {
		case registry.Seated:
			s.log.Info("seated", "room", e.Room, "seat", e.Seat, "returned", e.Returned)
		case registry.SeatFreed:
			s.log.Info("seat freed", "room", e.Room, "seat", e.Seat)
		case registry.Refused:
			s.log.Info("refused", "why", string(e.Why), "address", e.Address)
		}
	}
}

func (s *Server) stepLocked(change func(now time.Time)) []registry.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(time.Now())
	out := s.registry.Take()
	for _, e := range out.Events {
		if e.Kind == registry.RefereeWanted {
			s.startReferee(e.Conn)
		}
		s.cluster.note(e)
	}
	for _, send := range out.Sends {
		// A connection's last timer can fire in the very step that forgets it.
		if outbox := s.outboxes[send.To]; outbox != nil {
			outbox.PutMessage(send.Message)
			if send.HangUp {
				outbox.Close()
			}
		}
	}
	s.setAlarm()
	return out.Events
}

func (s *Server) setAlarm() {
	at, _ := s.registry.Deadline()
	if s.ctx.Err() != nil {
		at = time.Time{}
	}
	if at.Equal(s.alarmAt) {
		return
	}
	if s.alarm != nil {
		s.alarm.Stop()
	}
	s.alarm, s.alarmAt = nil, at
	if !at.IsZero() {
		s.alarm = time.AfterFunc(time.Until(at), func() { s.step(s.registry.Advance) })
	}
}
