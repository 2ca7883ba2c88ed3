package registry

import (
	"slices"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// describe gives a new room its listing, and puts it in the list if it is public.
func (r *Registry) describe(rm *room, hello rooms.Message) {
	rm.listing = rooms.Listing{
		Code: rm.code, Game: rm.game, Rules: hello.Rules, Players: rm.players, OpenedAt: r.now.UTC(),
		Title: plaintext.Clean(hello.Title, rooms.MaxTextRunes), HostName: plaintext.Clean(hello.HostName, rooms.MaxTextRunes),
	}
	if hello.Public {
		r.listed[rm] = true
	}
}

// listings returns this server's public rooms, for rooms.Best to put in order.
func (r *Registry) listings() (listings []rooms.Listing) {
	for rm := range r.listed {
		if rm.lacksHost() {
			continue
		}
		l := rm.listing
		l.Seated, l.Spectators = rm.held(0, rm.players), rm.held(rm.players, rooms.RefereeSeat)
		l.Open, l.Refereed = !rm.locked && l.Seated < rm.players, rm.refereed()
		listings = append(listings, l)
	}
	return listings
}

func (r *Registry) list(c *conn) {
	listings := r.listings()
	for _, other := range r.otherServers() {
		listings = append(listings, other.Rooms...)
	}
	listings = slices.DeleteFunc(listings, func(l rooms.Listing) bool { return l.Game != c.hello.Game })
	r.hangUp(c, rooms.Message{Type: rooms.TypeRooms, Rooms: rooms.Best(listings)})
}
