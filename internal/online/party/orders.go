package party

import (
	"bytes"
	"cmp"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file is the host's powers. The host is the hub, unless that is a referee.

// Hosting reports whether we have the host's powers.
func (p *Party) Hosting() bool {
	return p.role&asPlayer != 0 && p.roster.Format != nil && p.roster.Host == p.self.Place
}

// Order asks the hub for a change, if we are Hosting. It skips any part that it
// cannot do, and the roster shows the result.
func (p *Party) Order(order protocol.Order) {
	if p.Hosting() && p.phase != Ended && (order.House == nil || order.House.Check() == nil) {
		p.side.order(&order)
	}
}

func (f *follower) order(order *protocol.Order) { f.tell(order) }

func (h *hub) order(order *protocol.Order) {
	p, r := h.party, &h.party.roster
	if order.Remove != nil && order.Remove.Place != r.Host {
		if c := p.conns.to(*order.Remove); c != nil {
			p.dismiss(c, departed(p.who(c), failure.Removed))
		}
	}
	if order.Lock != nil && p.Group() {
		r.Locked = *order.Lock
	}
	house, format := *cmp.Or(order.House, &r.Evening.Rules), r.Format
	if order.Format != nil {
		format = order.Format
	}
	// A set that has its players is played out by them.
	fits := p.rules.CheckFormat(format, r.Seats) == nil && (!p.Group() || p.rules.CheckFormat(format, house.Seats) == nil)
	if fits && house.Group() == p.Group() && (house != r.Evening.Rules || !bytes.Equal(format, r.Format)) {
		r.Format = format
		r.Evening.SetRules(house)
	}
	h.changed(true)
}

// keepHost gives the powers of a referee's group to whoever has been there longest, once its host has gone.
func (h *hub) keepHost() {
	r := &h.party.roster
	if r.Format == nil || r.at(r.Host) != nil {
		return
	}
	for _, m := range r.Members {
		if m.Place < h.party.room.Machines {
			r.Host = m.Place
			h.changed(true)
			return
		}
	}
}
