//go:build !js

package rooms

import (
	"cmp"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// Limits is signaling.Limits, which describes the fields.
type Limits struct {
	Rooms, RoomsPerAddress, ConnectionsPerAddress, GuessesPerMinute int
	Relays, RelaysPerAddress, RelayBytesPerSecond                   int
}

const (
	helloWait  = 10 * time.Second
	idleWait   = time.Minute      // four of a client's pings
	vacancy    = 2 * time.Minute  // for which a room outlives its last player's connection
	pageWait   = 10 * time.Minute // the browser game, at 100 kbit/s
	sweepEvery = 10 * time.Second
	// A burst may be ten seconds' worth.
	messagesPerSecond = 20
	// A host signals with up to 35 peers, a guest with 3.
	hostRateFactor = 10
	// A browser keeps up to six connections for a page.
	requestsPerConnection = 6
)

func (l Limits) negative() bool {
	return min(l.Rooms, l.RoomsPerAddress, l.ConnectionsPerAddress, l.GuessesPerMinute, l.Relays, l.RelaysPerAddress, l.RelayBytesPerSecond) < 0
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

// usage is what one address has in use.
type usage struct {
	connections int
	rooms       int
	guesses     *rate.Limiter
	// choices counts rooms opened under a code of the host's own. Being given one
	// shows that it was free, which is as good as a wrong guess.
	choices *rate.Limiter
	// requests counts TCP connections that are not yet WebSockets.
	requests int
}

func (s *Server) usageOf(ip netip.Addr) *usage {
	ip = sockets.Block(ip)
	u := s.usage[ip]
	if u == nil {
		n, rooms := s.limits.GuessesPerMinute, s.limits.RoomsPerAddress
		u = &usage{guesses: rate.NewLimiter(rate.Limit(n)/60, n), choices: rate.NewLimiter(rate.Limit(rooms)/60, 2*rooms)}
		s.usage[ip] = u
	}
	return u
}

// mayTry reports whether the address may learn if hello's code is in use.
func (u *usage) mayTry(hello message) bool {
	return u.guesses.Tokens() >= 1 && (hello.Type != typeHost || u.choices.Tokens() >= 1)
}

func (u *usage) forgettable(now time.Time) bool {
	rested := func(l *rate.Limiter) bool { return l.TokensAt(now) >= float64(l.Burst()) }
	return u.connections == 0 && u.requests == 0 && u.rooms == 0 && rested(u.guesses) && rested(u.choices)
}
