package signaling

import (
	"cmp"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/netstack"
)

// Limits bounds what clients may ask of a Server. A zero field has the default
// given beside it. An address is one IPv4 address or one IPv6 /64.
type Limits struct {
	Rooms                 int           // 10,000
	RoomsPerAddress       int           // 16, and as many a minute under chosen codes
	ConnectionsPerAddress int           // 64
	GuessesPerMinute      int           // 10 wrong codes an address
	MessagesPerSecond     int           // 20 a guest and 200 a host, in bursts of ten seconds' worth
	Idle                  time.Duration // 60 s without a message; clients ping every 15 s
	Vacancy               time.Duration // 2 min for which a room outlives its last player's connection
	Relays                int           // 1,000 TURN allocations, and no more than that
	RelaysPerAddress      int           // 64
	RelayBytesPerSecond   int           // 256 KiB an allocation, in bursts of four seconds' worth
}

const (
	helloWait      = 10 * time.Second
	writeWait      = 10 * time.Second
	pageWait       = 10 * time.Minute // the browser game, at 100 kbit/s
	maxOutboxBytes = 1 << 20
	sweepEvery     = 10 * time.Second
	// A host signals with up to 35 peers, a guest with 3.
	hostRateFactor = 10
	// A browser keeps up to six connections for a page.
	requestsPerConnection = 6
)

func (l Limits) withDefaults() Limits {
	return Limits{
		Rooms:                 cmp.Or(l.Rooms, 10_000),
		RoomsPerAddress:       cmp.Or(l.RoomsPerAddress, 16),
		ConnectionsPerAddress: cmp.Or(l.ConnectionsPerAddress, 64),
		GuessesPerMinute:      cmp.Or(l.GuessesPerMinute, 10),
		MessagesPerSecond:     cmp.Or(l.MessagesPerSecond, 20),
		Idle:                  cmp.Or(l.Idle, time.Minute),
		Vacancy:               cmp.Or(l.Vacancy, 2*time.Minute),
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
	ip = netstack.Block(ip)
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
