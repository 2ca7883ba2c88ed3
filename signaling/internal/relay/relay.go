// Package relay is the server's STUN and TURN: pion/turn, with credentials,
// quotas and a rule about where it may send. It knows nothing of rooms.
package relay

import (
	"crypto/rand"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/pion/transport/v5"
	"github.com/pion/turn/v5"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	realm          = "backstep"
	credentialLife = 5 * time.Minute
	// A host may relay to 35 peers, and redial some of them.
	perUser = 48
)

// Config configures Start.
type Config struct {
	Net            transport.Net
	PublicIP       netip.Addr
	AllowPrivate   bool
	Total          int
	PerAddress     int
	BytesPerSecond int
	Log            *slog.Logger
}

// Server answers on one UDP port.
type Server struct {
	config  Config
	bound   netip.AddrPort
	secret  string
	turn    *turn.Server
	rest    net.PacketConn
	closing func() error

	mu      sync.Mutex
	clients map[netip.AddrPort]client // those who have an allocation
	ports   map[uint16]bool
}

type client struct {
	user string
	// The credentials that made the allocation, once they have been seen.
	username string
	key      []byte
}

// Start serves on conn, which Close closes.
func Start(conn net.PacketConn, c Config) (*Server, error) {
	s := &Server{
		config: c, bound: sockets.AddrPort(conn.LocalAddr()), secret: rand.Text(),
		clients: map[netip.AddrPort]client{}, ports: map[uint16]bool{},
	}
	conn, s.rest = share(replyFromDialled(conn, c.PublicIP))
	var err error
	s.turn, err = turn.NewServer(turn.ServerConfig{
		Realm: realm, LoggerFactory: sockets.PionLog(c.Log), AuthHandler: s.authenticate(), QuotaHandler: s.withinQuota,
		PacketConnConfigs: []turn.PacketConnConfig{{PacketConn: conn, RelayAddressGenerator: allocator{s}, PermissionHandler: s.permit}},
		EventHandler: turn.EventHandler{
			OnAllocationCreated: func(from, _ net.Addr, _, user, _ string, _ net.Addr, _ int) {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.clients[sockets.AddrPort(from)] = client{user: user}
			},
			OnAllocationDeleted: func(from, _ net.Addr, _, _, _ string) {
				s.mu.Lock()
				defer s.mu.Unlock()
				delete(s.clients, sockets.AddrPort(from))
			},
		},
	})
	if err != nil {
		return nil, err
	}
	s.closing = sync.OnceValue(s.turn.Close)
	return s, nil
}

// Close ends every allocation and frees the port.
func (s *Server) Close() error { return s.closing() }

// Allocations returns how many there are now.
func (s *Server) Allocations() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.clients)
}

// Rest returns what comes to the port that is not STUN or TURN.
func (s *Server) Rest() net.PacketConn { return s.rest }

// localIP returns the address at which this machine reaches the server.
func (s *Server) localIP() netip.Addr {
	if s.bound.Addr().IsUnspecified() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return s.bound.Addr()
}

// Credentials lets a user, whose name has no colon, allocate for five minutes.
func (s *Server) Credentials(user string) (username, password string) {
	// The only error is a hash's failure to write, which cannot happen.
	username, password, _ = turn.GenerateLongTermTURNRESTCredentials(s.secret, user, credentialLife)
	return username, password
}

// authenticate accepts expired credentials from the allocation that they made:
// a client refreshes with them for as long as its match lasts.
func (s *Server) authenticate() turn.AuthHandler {
	fresh := turn.LongTermTURNRESTAuthHandler(s.secret, sockets.PionLog(s.config.Log).NewLogger("turn"))
	return func(r *turn.RequestAttributes) (string, []byte, bool) {
		user, key, ok := fresh(r)
		from := sockets.AddrPort(r.SrcAddr)
		s.mu.Lock()
		defer s.mu.Unlock()
		c, allocated := s.clients[from]
		if allocated && ok && c.key == nil && c.user == user {
			s.clients[from] = client{user: user, username: r.Username, key: key}
		}
		if !ok && c.key != nil && c.username == r.Username {
			return c.user, c.key, true
		}
		return user, key, ok
	}
}

func (s *Server) withinQuota(user, _ string, from net.Addr) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	block := sockets.Block(sockets.AddrPort(from).Addr())
	var byUser, byAddress int
	for address, c := range s.clients {
		if c.user == user {
			byUser++
		}
		if sockets.Block(address.Addr()) == block {
			byAddress++
		}
	}
	return len(s.clients) < s.config.Total && byUser < perUser && byAddress < s.config.PerAddress
}

// permit decides by address alone, as TURN does. The server's own address
// passes here, and port.WriteTo narrows it to the relay's own ports.
func (s *Server) permit(_ net.Addr, peer net.IP) bool {
	ip, _ := netip.AddrFromSlice(peer)
	return s.config.AllowPrivate || sockets.Public(ip) || ip.Unmap() == s.config.PublicIP
}
