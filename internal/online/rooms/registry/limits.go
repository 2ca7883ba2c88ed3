package registry

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// HelloWait is how long a connection has to send its first message.
	HelloWait = 10 * time.Second

	idleWait = 4 * rooms.PingEvery
	vacancy  = 2 * time.Minute // for which a room outlives its last player's connection
	// A burst may be ten seconds' worth.
	messagesPerSecond = 20
	// A host signals with up to 35 peers, a guest with 3.
	hostRateFactor = 10
	forgetEvery    = 10 * time.Second
)

// usage is what one address has in use.
type usage struct {
	connections int
	rooms       int
	relays      int
	guesses     *rate.Limiter
	// choices counts rooms opened under a code of the host's own. Being given one
	// shows that it was free, which is as good as a wrong guess.
	choices *rate.Limiter
}

func (r *Registry) usageOf(ip netip.Addr) *usage {
	ip = sockets.Block(ip)
	u := r.usage[ip]
	if u == nil {
		guesses, choices := r.config.GuessesPerMinute, r.config.RoomsPerAddress
		u = &usage{guesses: rate.NewLimiter(rate.Limit(guesses)/60, guesses), choices: rate.NewLimiter(rate.Limit(choices)/60, 2*choices)}
		r.usage[ip] = u
	}
	if !r.forgetting.isRunning() {
		r.after(&r.forgetting, forgetEvery, r.forgetAddresses)
	}
	return u
}

// forgetAddresses forgets those that are no different from one never seen.
func (r *Registry) forgetAddresses() {
	rested := func(l *rate.Limiter) bool { return l.TokensAt(r.now) >= float64(l.Burst()) }
	for ip, u := range r.usage {
		if u.connections == 0 && u.rooms == 0 && rested(u.guesses) && rested(u.choices) {
			delete(r.usage, ip)
		}
	}
	if len(r.usage) > 0 {
		r.after(&r.forgetting, forgetEvery, r.forgetAddresses)
	}
}

// mayTry reports whether the address may learn if hello's code is in use.
func (u *usage) mayTry(now time.Time, hello rooms.Message) bool {
	return u.guesses.TokensAt(now) >= 1 && (hello.Type != rooms.TypeHost || u.choices.TokensAt(now) >= 1)
}
