//go:build !js

package signaling

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// Config configures Listen. The zero value is a complete server.
type Config struct {
	// PublicIP is the address at which the internet reaches this machine, if that
	// is not one that it listens on.
	PublicIP string
	// Web serves every path but /ws, such as a browser build of the game at the
	// invites' path, /r/CODE. By default that path says in plain text what an
	// invite is, and there are no others.
	Web http.Handler
	// Origins lists the hosts, besides the server's own, whose pages may connect,
	// as path.Match patterns.
	Origins []string
	// Proxies lists the reverse proxies whose X-Forwarded-For is believed. Behind
	// one that is not listed, all clients share the limits of one address.
	Proxies []netip.Prefix
	// TLS, if set, makes the TCP port speak https.
	TLS *tls.Config
	// TURN lists relays that players use in place of the built-in one, such as
	// "turn:example.org:3478" and "turn:example.org:3478?transport=tcp".
	TURN []string
	// TURNSecret is the secret that those relays share with this server, which
	// coturn calls static-auth-secret.
	TURNSecret string
	// RelayToPrivate lets the built-in relay send to private, loopback and
	// link-local addresses. That opens the server's own network to any player.
	RelayToPrivate bool
	// Limits bounds what clients may ask for.
	Limits Limits
	// Log gets a line for each seat taken or freed and each client refused. It
	// names addresses, but no code, token or player. By default nothing is logged.
	Log *slog.Logger
}

// Limits bounds what clients may ask of a Server. A zero field has the default
// given beside it. An address is one IPv4 address or one IPv6 /64.
type Limits struct {
	Rooms                 int // open at once: 10,000
	RoomsPerAddress       int // 16
	ConnectionsPerAddress int // WebSockets, one for each seat: 64
	GuessesPerMinute      int // wrong codes from an address: 10
	Relays                int // TURN allocations: 1,000, which is also the most
	RelaysPerAddress      int // 64
	RelayBytesPerSecond   int // for each allocation: 256 KiB
}

// Server is a running room server. Its methods are safe for concurrent use.
type Server struct{ handle }

// handle is how netp2p.Referee reaches what is behind a Server.
type handle = rooms.Handle

// Listen starts a server at an address such as ":7777". Players must reach that
// port number over both TCP and UDP; with port 0 the system picks one. The server
// runs until the caller's Shutdown or Close, and ctx bounds only the start.
func Listen(ctx context.Context, address string, c Config) (*Server, error) {
	s, err := rooms.Listen(ctx, address, rooms.ServerOptions{
		PublicIP: c.PublicIP, Web: c.Web, Origins: c.Origins, Proxies: c.Proxies, TLS: c.TLS,
		TURN: c.TURN, TURNSecret: c.TURNSecret, RelayToPrivate: c.RelayToPrivate, Limits: rooms.Limits(c.Limits), Log: c.Log,
	})
	if err != nil {
		return nil, err
	}
	return &Server{s.Handle()}, nil
}

// URL returns what players put in netp2p's Config.Server, such as
// "http://203.0.113.7:7777". Its address is Config.PublicIP, or else the one that
// the server listens on, or else the machine's on its own network.
func (s *Server) URL() string { return rooms.Behind(s).URL() }

// Shutdown stops listening and sends clients away. They redial, and get their
// rooms back from the next server at the address. Relayed and refereed matches
// cannot move, so Shutdown waits for them until ctx ends, and then calls Close.
func (s *Server) Shutdown(ctx context.Context) error { return rooms.Behind(s).Shutdown(ctx) }

// Close hangs up on everyone and frees the ports. Direct links between players
// go on. It can be called more than once.
func (s *Server) Close() error { return rooms.Behind(s).Close() }
