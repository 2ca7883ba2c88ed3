package signaling

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/pion/transport/v5"

	"github.com/backstep-game/backstep/internal/netfault"
	"github.com/backstep-game/backstep/internal/netstack"
	"github.com/backstep-game/backstep/internal/relay"
)

// ServerOptions configures Listen. The zero value is a complete server.
type ServerOptions struct {
	// PublicIP is the address at which the internet reaches this machine, if
	// that is not the one it listens on.
	PublicIP string
	// Web serves every path but the WebSocket's: the page at an invite's URL,
	// for one. By default an invite's URL says what it is in plain text.
	Web http.Handler
	// Origins lists the hosts, besides the server's own, whose pages may
	// connect, as path.Match patterns.
	Origins []string
	// ICEServers, if any, are given to clients in place of the built-in ones.
	ICEServers []ICEServer
	// RelayToPrivate lets TURN send to private, loopback and link-local
	// addresses, which opens the server's own network to anyone with a seat.
	RelayToPrivate bool
	// Embedded is for a server inside a player's game, as netp2p.Host runs it.
	// Only Server.Host can open a room, and ICEConn shares the UDP port.
	Embedded bool
	Limits   Limits
	Log      *slog.Logger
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
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu     sync.Mutex
	rooms  map[string]*room
	usage  map[netip.Addr]*usage
	opened uint64
}

// Listen starts a server at an address such as ":7777". It runs until Close;
// ctx bounds only the start.
func Listen(ctx context.Context, address string, o ServerOptions) (*Server, error) {
	var publicIP netip.Addr
	if o.PublicIP != "" {
		ip, err := netip.ParseAddr(strings.TrimSpace(o.PublicIP))
		if err != nil || ip.IsUnspecified() || ip.IsMulticast() || ip.Zone() != "" {
			return nil, netfault.New(ErrBadOption, err, "the public address %q is not an IP address like 203.0.113.7", o.PublicIP)
		}
		publicIP = ip.Unmap()
	}
	stack := netstack.From(ctx)
	udp, err := stack.UDP()
	if err != nil {
		return nil, listenError(address, err)
	}
	listener, packets, err := listenBoth(ctx, stack, udp, address)
	if err != nil {
		return nil, err
	}
	s := &Server{
		options: o, limits: o.Limits.withDefaults(), log: netstack.Logger(o.Log), key: newCode() + newCode(),
		bound: netstack.AddrPort(listener.Addr()), rooms: map[string]*room{}, usage: map[netip.Addr]*usage{},
	}
	if !publicIP.IsValid() {
		if publicIP = s.bound.Addr(); publicIP.IsUnspecified() {
			publicIP = netstack.LANAddress(udp)
		}
	}
	s.public = netip.AddrPortFrom(publicIP, s.bound.Port())
	s.relay, err = relay.Start(packets, relay.Config{
		Net: udp, PublicIP: publicIP, Shared: o.Embedded, AllowPrivate: o.RelayToPrivate, Log: s.log,
		Total: s.limits.Relays, PerAddress: s.limits.RelaysPerAddress, BytesPerSecond: s.limits.RelayBytesPerSecond,
	})
	if err != nil {
		return nil, listenError(address, errors.Join(err, listener.Close(), packets.Close()))
	}
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.web = &http.Server{
		Handler: s.routes(), ReadHeaderTimeout: helloWait, IdleTimeout: s.limits.Idle, MaxHeaderBytes: maxMessageBytes,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	s.running.Go(func() { _ = s.web.Serve(listener) })
	s.running.Go(s.sweepUntilClosed)
	return s, nil
}

// listenBoth opens one port number for TCP and UDP.
func listenBoth(ctx context.Context, stack netstack.Stack, udp transport.Net, address string) (net.Listener, net.PacketConn, error) {
	address = strings.TrimSpace(address)
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	_, portText, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, nil, netfault.New(ErrBadOption, err, "%q is not an address to listen on, like :7777 or 192.168.1.5:7777", address)
	}
	for try := 0; ; try++ {
		listener, err := stack.Listen(ctx, "tcp", address)
		if err != nil {
			return nil, nil, listenError(address, err)
		}
		packets, err := udp.ListenUDP("udp", net.UDPAddrFromAddrPort(netstack.AddrPort(listener.Addr())))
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
	return netfault.New(ErrListen, err, "cannot listen on %s (%v), so try another address or port", address, rootCause(err))
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// URL returns the start of this server's invites: its public address if it was
// given one, or else the one it listens on, or else the machine's on the LAN.
func (s *Server) URL() string { return "http://" + s.public.String() }

// ICEConn returns the share of an embedded server's UDP port that is not STUN
// or TURN for the server, on which the host runs its own ICE.
func (s *Server) ICEConn() net.PacketConn { return s.relay.Rest() }

// Host opens a room on this server from within its process.
func (s *Server) Host(ctx context.Context, o Options) (*Client, error) {
	own := netip.AddrPortFrom(s.relay.LocalIP(), s.bound.Port())
	return host(ctx, "http://"+own.String(), s.key, o)
}

// Close hangs up on everyone and frees the ports. Links that are not relayed
// go on, and clients get their rooms back from the next server at the address.
func (s *Server) Close() error {
	s.mu.Lock()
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

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc(socketPath, s.serveSocket)
	if s.options.Web != nil {
		mux.Handle("/", s.options.Web)
		return mux
	}
	// The answer is the same for every code, so it is no way to guess one.
	mux.HandleFunc("GET /r/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "This is an invite to a game. Open the game, choose Join, and paste this page's address.")
	})
	return mux
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	m := &member{
		outbox: newOutbox(), dialled: Invite{Server: "http://" + r.Host}.address(),
		inProcess: r.URL.Query().Get("key") == s.key,
	}
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		http.Error(w, "the server is stopping", http.StatusServiceUnavailable)
		return
	}
	s.running.Add(1)
	m.usage = s.usageOf(from.Addr())
	m.usage.connections++
	over := m.usage.connections - s.limits.ConnectionsPerAddress
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		m.unseat()
		m.usage.connections--
		s.mu.Unlock()
		s.running.Done()
	}()
	// A browser can read a refusal only from an open WebSocket, but those
	// linger, so their number is bounded too.
	if over > s.limits.ConnectionsPerAddress {
		w.Header().Set("Connection", "close")
		http.Error(w, refuseConnections.Error(), http.StatusTooManyRequests)
		return
	}
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, OriginPatterns: s.options.Origins})
	if err != nil {
		s.log.Info("refused", "why", err)
		return
	}
	s.converse(m, ws, over > 0)
	_ = ws.CloseNow()
}

func (s *Server) iceServers(m *member) []ICEServer {
	if len(s.options.ICEServers) > 0 {
		return s.options.ICEServers
	}
	// A router forwards the port that the guest dialled, whatever its number
	// inside. A reverse proxy forwards no UDP.
	address := m.dialled
	if !s.options.Embedded {
		name, _, _ := net.SplitHostPort(m.dialled)
		address = net.JoinHostPort(name, strconv.Itoa(int(s.bound.Port())))
		if s.options.PublicIP != "" {
			address = s.public.String()
		}
	}
	username, password := s.relay.Credentials(fmt.Sprintf("%d-%d", m.room.id, m.seat))
	return []ICEServer{
		{URL: "stun:" + address},
		{URL: "turn:" + address + "?transport=udp", Username: username, Password: password},
	}
}
