package registry

import (
	"net/netip"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// A refereed room is a match while its players' seats are all held or its referee
// has locked it, and is waiting otherwise. Each kind has a limit of its own, of
// which the hosts on one network get a share.
const (
	waitingPerMatch = 4
	minWaiting      = 64
	// An address that may open this many rooms has a share of the whole. With the
	// default of 16 it has a quarter, so IPv4 and IPv6 together come to half.
	roomsForWholeShare = 64
)

type referees struct {
	maxMatches int // zero on a server with no referee
	all        refereeCount
	byNetwork  map[netip.Prefix]refereeCount
}

type refereeCount struct{ rooms, matches int }

func (c refereeCount) waiting() int { return c.rooms - c.matches }

// referee is one room's. It counts until its connection ends, which may be after
// the room has closed.
type referee struct {
	network netip.Prefix // the host's
	playing bool
}

// AllowReferees lets hosts ask for refereed rooms, of which up to maxMatches may
// be full or locked at once.
func (r *Registry) AllowReferees(maxMatches int) {
	r.referees.maxMatches = maxMatches
	if r.referees.byNetwork == nil {
		r.referees.byNetwork = map[netip.Prefix]refereeCount{}
	}
}

// networkOf is wider than an address for IPv6: there are few enough referees for
// one subscriber, who may have all the /64s of a /48, to take them all.
func networkOf(ip netip.Addr) netip.Prefix {
	ip = ip.Unmap()
	network, _ := ip.Prefix(min(ip.BitLen(), 48))
	return network
}

func (r *Registry) shareOf(limit int) int {
	fraction := float64(r.config.RoomsPerAddress) / roomsForWholeShare
	if fraction >= 1 {
		return limit
	}
	return max(1, int(fraction*float64(limit)))
}

func (r *Registry) mayStartMatch(network netip.Prefix) rooms.Refusal {
	rs := &r.referees
	switch {
	case rs.all.matches >= rs.maxMatches:
		return rooms.RefuseReferees
	case rs.byNetwork[network].matches >= r.shareOf(rs.maxMatches):
		return rooms.RefuseRefereeShare
	}
	return ""
}

func (r *Registry) mayWait(network netip.Prefix) rooms.Refusal {
	rs := &r.referees
	limit := max(minWaiting, waitingPerMatch*min(rs.maxMatches, r.config.Rooms))
	switch {
	case rs.maxMatches == 0:
		return rooms.RefuseNoReferee
	case rs.all.waiting() >= limit:
		return rooms.RefuseRefereeWaiting
	case rs.byNetwork[network].waiting() >= r.shareOf(limit):
		return rooms.RefuseRooms
	}
	// Better to hear it now than when the friend arrives.
	return r.mayStartMatch(network)
}

func (r *Registry) hostRefereed(host *conn) rooms.Refusal {
	network := networkOf(host.Address)
	if why := r.mayWait(network); why != "" {
		return why
	}
	rm, why := r.openRoom(host, r.newSecret())
	if why != "" {
		return why
	}
	c := r.newConn(Client{InProcess: true})
	c.referee, c.hello.Instance = &referee{network: network}, r.newSecret()
	c.hello.Relays = r.config.Relays > 0
	rm.hub, rm.referee = rooms.RefereeSeat, c.referee
	r.referees.add(network, refereeCount{rooms: 1})
	r.emit(Event{Kind: RefereeWanted, Room: rm.id, Conn: c.id})
	r.sit(c, rm, rooms.RefereeSeat)
	r.sitAnew(host, rm, rooms.HostSeat)
	return ""
}

// quorum returns how many players make a room a match.
func (rm *room) quorum() int {
	if rm.group() {
		return 2
	}
	return rm.players
}

// countMatch counts a refereed room as what it now is. A room's last player is
// seated only if there is a place for its match, but a referee may lock it sooner.
func (r *Registry) countMatch(rm *room) {
	playing := rm.locked || rm.held(0, rm.players) >= rm.quorum()
	if playing && !rm.referee.playing {
		if why := r.mayStartMatch(rm.referee.network); why != "" {
			r.closeRoom(rm, why)
			return
		}
	}
	r.referees.setPlaying(rm.referee, playing)
}

func (rs *referees) setPlaying(ref *referee, playing bool) {
	switch {
	case playing && !ref.playing:
		rs.add(ref.network, refereeCount{matches: 1})
	case !playing && ref.playing:
		rs.add(ref.network, refereeCount{matches: -1})
	}
	ref.playing = playing
}

func (rs *referees) end(ref *referee) { rs.add(ref.network, refereeCount{rooms: -1}) }

func (rs *referees) add(network netip.Prefix, change refereeCount) {
	plus := func(c refereeCount) refereeCount {
		return refereeCount{c.rooms + change.rooms, c.matches + change.matches}
	}
	rs.all, rs.byNetwork[network] = plus(rs.all), plus(rs.byNetwork[network])
	if rs.byNetwork[network].rooms == 0 {
		delete(rs.byNetwork, network)
	}
}
