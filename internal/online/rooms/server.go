//go:build !js

package rooms

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5"
	"github.com/pion/turn/v5"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/relay"
)

// ServerOptions is signaling.Config, which describes the fields, and one more.
type ServerOptions struct {
	PublicIP       string
	Web            http.Handler
	Origins        []string
	Proxies        []netip.Prefix
	TLS            *tls.Config
	TURN           []string
	TURNSecret     string
	RelayToPrivate bool
	Limits         Limits
	Log            *slog.Logger
	// Embedded is for a server inside a player's game, as netp2p.Host runs it.
	// Only Server.Host can open a room on it.
	Embedded bool
}

// Server keeps rooms on a TCP port, and answers STUN and TURN on the UDP port
// with the same number.
type Server struct {
	options ServerOptions
	limits  Limits
	log     *slog.Logger
	bound   netip.AddrPort
	public  netip.AddrPort
	key     string // by which Server.Host's client is known
	web     *http.Server
	relay   *relay.Server
	cluster *cluster // nil without a bus
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu          sync.Mutex
	rooms       map[string]*room
	usage       map[netip.Addr]*usage
	listed      map[*room]bool
	waiting     map[string]*room // for a quick match, by queue
	referee     refereeing
	stopping    bool
	opened      uint64
	connections int
	refusals    map[string]uint64
}

// Listen starts a server at an address such as ":7777". It runs until Close;
// ctx bounds only the start.
func Listen(ctx context.Context, address string, o ServerOptions) (*Server, error) {
	var publicIP netip.Addr
	if o.PublicIP != "" {
		ip, err := netip.ParseAddr(strings.TrimSpace(o.PublicIP))
		if err != nil || ip.IsUnspecified() || ip.IsMulticast() || ip.Zone() != "" {
			return nil, neterror.New(neterror.ErrBadConfig, err, "the public address %q is not an IP address like 203.0.113.7", o.PublicIP)
		}
		publicIP = ip.Unmap()
	}
	for _, url := range o.TURN {
		if uri, err := stun.ParseURI(url); err != nil || uri.Scheme < stun.SchemeTypeTURN || o.TURNSecret == "" {
			return nil, neterror.New(neterror.ErrBadConfig, err, "a TURN server must be like turn:HOST:3478, and have a secret")
		}
	}
	for _, pattern := range o.Origins {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, neterror.New(neterror.ErrBadConfig, err, "the origin %q is not a pattern such as *.example.org", pattern)
		}
	}
	if o.Limits.negative() {
		return nil, neterror.New(neterror.ErrBadConfig, nil, "a server's limits cannot be negative")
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
	s := newServer(o)
	s.bound = sockets.AddrPort(listener.Addr())
	if !publicIP.IsValid() {
		if publicIP = s.bound.Addr(); publicIP.IsUnspecified() {
			publicIP = sockets.LANAddress(udp)
		}
	}
	s.public = netip.AddrPortFrom(publicIP, s.bound.Port())
	s.relay, err = relay.Start(packets, relay.Config{
		Net: udp, PublicIP: publicIP, AllowPrivate: o.RelayToPrivate, Log: s.log,
		Total: s.limits.Relays, PerAddress: s.limits.RelaysPerAddress, BytesPerSecond: s.limits.RelayBytesPerSecond,
	})
	if err != nil {
		return nil, listenError(address, errors.Join(err, listener.Close(), packets.Close()))
	}
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.web = &http.Server{
		Handler: s.routes(), IdleTimeout: idleWait, MaxHeaderBytes: maxMessageBytes,
		ReadTimeout: helloWait, WriteTimeout: pageWait, ConnState: s.countRequests(),
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	if bus, ok := ctx.Value(busKey{}).(Bus); ok {
		if err := s.joinCluster(bus); err != nil {
			return nil, neterror.New(neterror.ErrUnreachable, errors.Join(err, listener.Close(), s.Close()), "cannot share rooms with other servers: %v", err)
		}
	}
	if o.TLS != nil {
		listener = tls.NewListener(listener, o.TLS)
	}
	s.running.Go(func() { _ = s.web.Serve(listener) })
	s.running.Go(s.sweepUntilClosed)
	return s, nil
}

func newServer(o ServerOptions) *Server {
	return &Server{
		options: o, limits: o.Limits.withDefaults(), log: sockets.Logger(o.Log), key: newCode() + newCode(),
		rooms: map[string]*room{}, usage: map[netip.Addr]*usage{}, listed: map[*room]bool{}, waiting: map[string]*room{},
		refusals: map[string]uint64{},
	}
}

// listenBoth opens one port number for TCP and UDP.
func listenBoth(ctx context.Context, stack sockets.Stack, udp transport.Net, address string) (net.Listener, net.PacketConn, error) {
	address = strings.TrimSpace(address)
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	_, portText, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, nil, neterror.New(neterror.ErrBadConfig, err, "%q is not an address to listen on, like :7777 or 192.168.1.5:7777", address)
	}
	for try := 0; ; try++ {
		listener, err := stack.Listen(ctx, "tcp", address)
		if err != nil {
			return nil, nil, listenError(address, err)
		}
		packets, err := udp.ListenUDP("udp", net.UDPAddrFromAddrPort(sockets.AddrPort(listener.Addr())))
		if err == nil {
			return listener, packets, nil
		}
		_ = listener.Close()
		// A number that the system picked for TCP may be taken for UDP.
		if port != 0 || try == 10 {
			return nil, nil, listenError(address+" (UDP)", err)
		}
	}
}

func listenError(address string, err error) error {
	return neterror.New(neterror.ErrListen, err, "cannot listen on %s (%v), so try another address or port", address, rootCause(err))
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// URL returns the start of this server's invites: its public address if it was
// given one, or else the one it listens on, or else the machine's on the LAN.
func (s *Server) URL() string {
	if s.options.TLS != nil {
		return "https://" + s.public.String()
	}
	return "http://" + s.public.String()
}

// Context has the values of the one given to Listen, and ends at Close.
func (s *Server) Context() context.Context { return s.ctx }

// ICEConn returns the share of the UDP port that is not STUN or TURN, on which
// a host or referee in this process runs its own ICE.
func (s *Server) ICEConn() net.PacketConn { return s.relay.Rest() }

// Host opens a room on this server from within its process.
func (s *Server) Host(ctx context.Context, o Options) (*Client, error) {
	own := netip.AddrPortFrom(s.relay.LocalIP(), s.bound.Port())
	return host(ctx, "http://"+own.String(), s.key, o)
}

// Stats is what a server holds now, and has done since it started.
type Stats struct {
	Rooms, PublicRooms, RefereedRooms int
	Waiting                           int // players who wait for a quick match
	Connections                       int
	Relays                            int // TURN allocations
	RoomsOpened                       uint64
	Refusals                          map[string]uint64 // by the protocol's name for each
}

// Stats returns the server's own figures, not its cluster's.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Stats{
		Rooms: len(s.rooms), PublicRooms: len(s.listed), RefereedRooms: s.referee.running, Waiting: len(s.waiting),
		Connections: s.connections, Relays: s.relay.Allocations(), RoomsOpened: s.opened, Refusals: maps.Clone(s.refusals),
	}
}

// Shutdown stops listening and sends clients away, to get their rooms back from
// another server. Relayed and refereed matches cannot move, so it waits for them
// until ctx ends, and then closes.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.stopping = true
	for _, r := range s.rooms {
		if r.hub != RefereeSeat {
			s.closeRoom(r, refuseStopping)
		}
	}
	s.mu.Unlock()
	_ = s.web.Shutdown(ctx)
	for st := s.Stats(); st.Relays+st.RefereedRooms > 0 && ctx.Err() == nil; st = s.Stats() {
		time.Sleep(100 * time.Millisecond)
	}
	return s.Close()
}

// Close hangs up on everyone and frees the ports. Links that are not relayed
// go on, and clients get their rooms back from the next server at the address.
func (s *Server) Close() error {
	s.mu.Lock()
	s.stopping = true
	for _, r := range s.rooms {
		s.closeRoom(r, refuseStopping)
	}
	// What is still to be sent may be a guest's only word that the host has left.
	const lastWordsWait, step = 250 * time.Millisecond, 5 * time.Millisecond
	for waited := time.Duration(0); s.connections > 0 && waited < lastWordsWait; waited += step {
		s.mu.Unlock()
		time.Sleep(step)
		s.mu.Lock()
	}
	s.stop()
	s.mu.Unlock()
	err := errors.Join(s.web.Close(), s.relay.Close())
	s.running.Wait()
	return err
}

func (s *Server) sweepUntilClosed() {
	for tick := time.Tick(sweepEvery); ; {
		select {
		case <-s.ctx.Done():
			return
		case now := <-tick:
			s.mu.Lock()
			s.sweep(now)
			s.mu.Unlock()
		}
	}
}

// udpAddress returns where m reaches this server's UDP port.
func (s *Server) udpAddress(m *member) string {
	// A router forwards the port that the guest dialled, whatever its number
	// inside. A reverse proxy forwards no UDP.
	if s.options.Embedded {
		return m.dialled
	}
	if s.options.PublicIP != "" || m.tunnelled || m.inProcess {
		return s.public.String()
	}
	name, _, _ := net.SplitHostPort(m.dialled)
	return net.JoinHostPort(name, strconv.Itoa(int(s.bound.Port())))
}

func (s *Server) iceServers(m *member) []ICEServer {
	address, user := s.udpAddress(m), fmt.Sprintf("%d-%d", m.room.id, m.seat)
	if len(s.options.TURN) > 0 {
		// Another server may check the expiry at each refresh, all through a match.
		username, password, _ := turn.GenerateLongTermTURNRESTCredentials(s.options.TURNSecret, user, 12*time.Hour)
		servers := []ICEServer{{URL: "stun:" + address}}
		for _, url := range s.options.TURN {
			servers = append(servers, ICEServer{URL: url, Username: username, Password: password})
		}
		return servers
	}
	username, password := s.relay.Credentials(user)
	return []ICEServer{
		{URL: "stun:" + address},
		{URL: "turn:" + address + "?transport=udp", Username: username, Password: password},
	}
}
