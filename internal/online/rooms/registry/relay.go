package registry

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// Two peers whom WebRTC cannot join send their link through their connections to
// the server. A relay is one direction of that, from a connection to a seat.

const (
	// relayIdle ends a relay that has carried nothing for so long.
	relayIdle = 15 * time.Second
	// A message costs at least this much of a relay's quota.
	minRelayCharge = 256
	// A relay that is only being tried does not count, so it carries only probes.
	maxStandbyBytes = 64
	// A connection that passes this many KiB, or messages, a second is hung up on.
	relayPace = 2000
)

type relay struct {
	quota  *rate.Limiter
	usedAt time.Time
	idle   timer
	inUse  bool // carries a link, and is not just being tried
	// counted is false for a relay that ends in this process, or is another server's.
	counted bool
}

// receiveRelay takes a TypeRelay message, and drops it if it may not pass.
func (r *Registry) receiveRelay(c *conn, m rooms.Message) {
	if !c.InProcess && !c.relayPace.AllowN(r.now, 1+len(m.Bytes)>>10) {
		r.refuse(c, rooms.RefuseRate)
		return
	}
	switch c.state {
	case forwarded:
		r.useRelay(c, m, false)
	case seated:
		r.handle(c, m)
	}
}

func (r *Registry) passRelay(from, to *conn, m rooms.Message) {
	if !from.hello.Relays || !to.hello.Relays {
		return
	}
	counted := !from.InProcess && !to.InProcess
	full := r.relays >= r.config.Relays || from.usage != nil && from.usage.relays >= r.config.RelaysPerAddress
	// The way back is let through, or the limit could cut a link in half.
	if counted && full && !from.relays[to.seat].carries() && !to.relays[from.seat].carries() {
		r.send(from, rooms.Message{Type: rooms.TypeRelay, Peer: m.Peer, Refusal: rooms.RefuseBusy})
		return
	}
	rl := r.useRelay(from, m, counted)
	if !from.InProcess && !rl.allows(r.now, m) {
		return
	}
	sender := rooms.Peer{Seat: from.seat, Instance: from.room.seats[from.seat].instance}
	r.send(to, rooms.Message{Type: rooms.TypeRelay, Peer: sender, Relayed: m.Relayed})
}

func (rl *relay) carries() bool { return rl != nil && rl.inUse }

// allows keeps a second's worth for inputs, so that a large message cannot starve them.
func (rl *relay) allows(now time.Time, m rooms.Message) bool {
	if m.Standby && len(m.Bytes) > maxStandbyBytes || !m.Perishable && rl.quota.TokensAt(now) < float64(rl.quota.Limit()) {
		return false
	}
	return rl.quota.AllowN(now, max(len(m.Bytes), minRelayCharge))
}

// useRelay returns the relay that m is for.
func (r *Registry) useRelay(c *conn, m rooms.Message, counted bool) *relay {
	seat := m.Peer.Seat
	rl := c.relays[seat]
	if rl == nil {
		perSecond := r.config.RelayBytesPerSecond
		rl = &relay{quota: rate.NewLimiter(rate.Limit(perSecond), 4*perSecond), usedAt: r.now, counted: counted}
		if c.relays == nil {
			c.relays = map[int]*relay{}
		}
		c.relays[seat] = rl
		r.endRelayWhenIdle(c, seat)
	}
	r.countRelay(c, rl, -1)
	rl.usedAt, rl.inUse = r.now, !m.Standby
	r.countRelay(c, rl, 1)
	return rl
}

func (r *Registry) countRelay(c *conn, rl *relay, change int) {
	if rl.inUse && rl.counted {
		r.relays += change
		c.usage.relays += change
	}
	if rl.inUse {
		r.relaysInUse += change
	}
}

// endRelayWhenIdle does not move its timer for each message, of which there are many.
func (r *Registry) endRelayWhenIdle(c *conn, seat int) {
	rl := c.relays[seat]
	if left := relayIdle - r.now.Sub(rl.usedAt); left > 0 {
		r.after(&rl.idle, left, func() { r.endRelayWhenIdle(c, seat) })
	} else {
		r.endRelay(c, seat)
	}
}

func (r *Registry) endRelay(c *conn, seat int) {
	if rl := c.relays[seat]; rl != nil {
		r.timers.stop(&rl.idle)
		r.countRelay(c, rl, -1)
		delete(c.relays, seat)
	}
}

// relaying reports whether any of a room's links goes through the server.
func (rm *room) relaying() bool {
	for _, st := range rm.seats {
		if st == nil || st.conn == nil {
			continue
		}
		for _, rl := range st.conn.relays {
			if rl.inUse {
				return true
			}
		}
	}
	return false
}
