//go:build !js

package signaling

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"net/http"
	"net/netip"
	"path"
	"strings"

	"github.com/pion/stun/v4"

	"github.com/backstep-game/backstep/internal/online/neterror"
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
	// The server never waits for it: lines that it is too slow for are dropped, and
	// a later one says how many.
	Log *slog.Logger
	// Bus, if set, shares rooms, the public list and quick match with every other
	// server on it.
	Bus Bus
	// Embedded is for a server inside a player's game, as netp2p.Host runs one. Only
	// a connection from Server.Connect may open a room. Guests send UDP to the port
	// that they dialled, since a home router may forward it under another number.
	Embedded bool
}

// Limits bounds what clients may ask of a Server. A zero field has the default
// given beside it. An address is one IPv4 address or one IPv6 /64. The last three
// apply once to TURN, and once more to links that go through the WebSockets, where
// each direction counts as an allocation.
type Limits struct {
	Rooms                 int // open at once: 10,000
	RoomsPerAddress       int // 16; also sets an address's share of the referee, which at 64 is all
	ConnectionsPerAddress int // WebSockets, one for each seat: 64
	GuessesPerMinute      int // wrong codes from an address: 10
	Relays                int // TURN allocations: 1,000, which is also the most
	RelaysPerAddress      int // 64
	RelayBytesPerSecond   int // for each allocation: 256 KiB
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Rooms:                 cmp.Or(l.Rooms, 10_000),
		RoomsPerAddress:       cmp.Or(l.RoomsPerAddress, 16),
		ConnectionsPerAddress: cmp.Or(l.ConnectionsPerAddress, 64),
		GuessesPerMinute:      cmp.Or(l.GuessesPerMinute, 10),
		Relays:                cmp.Or(l.Relays, 1000),
		RelaysPerAddress:      cmp.Or(l.RelaysPerAddress, 64),
		RelayBytesPerSecond:   cmp.Or(l.RelayBytesPerSecond, 256<<10),
	}
}

// check finds what is wrong with c, and returns its PublicIP if it has one.
func (c Config) check() (publicIP netip.Addr, err error) {
	if c.PublicIP != "" {
		ip, err := netip.ParseAddr(strings.TrimSpace(c.PublicIP))
		if err != nil || ip.IsUnspecified() || ip.IsMulticast() || ip.Zone() != "" {
			return publicIP, neterror.New(neterror.ErrBadConfig, err, "the public address %q is not an IP address like 203.0.113.7", c.PublicIP)
		}
		publicIP = ip.Unmap()
	}
	for _, url := range c.TURN {
		if uri, err := stun.ParseURI(url); err != nil || uri.Scheme < stun.SchemeTypeTURN || c.TURNSecret == "" {
			return publicIP, neterror.New(neterror.ErrBadConfig, err, "a TURN server must be like turn:HOST:3478, and have a secret")
		}
	}
	for _, pattern := range c.Origins {
		if _, err := path.Match(pattern, ""); err != nil {
			return publicIP, neterror.New(neterror.ErrBadConfig, err, "the origin %q is not a pattern such as *.example.org", pattern)
		}
	}
	if l := c.Limits; min(l.Rooms, l.RoomsPerAddress, l.ConnectionsPerAddress, l.GuessesPerMinute, l.Relays, l.RelaysPerAddress, l.RelayBytesPerSecond) < 0 {
		return publicIP, neterror.New(neterror.ErrBadConfig, nil, "a server's limits cannot be negative")
	}
	return publicIP, nil
}
