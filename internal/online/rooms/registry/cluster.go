package registry

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

const (
	statusLife = 4 * time.Second
	maxQueues  = 1000
)

// Status is what each server of a cluster tells all the others, every second.
type Status struct {
	Server string          `json:"server"`
	Rooms  []rooms.Listing `json:"rooms,omitempty"`
	Queues []string        `json:"queues,omitempty"`
}

type heardStatus struct {
	Status
	at time.Time
}

// Status returns this server's.
func (r *Registry) Status() Status {
	queues := slices.Sorted(maps.Keys(r.waiting))
	return Status{Server: r.config.Name, Rooms: rooms.Best(r.listings()), Queues: queues[:min(len(queues), maxQueues)]}
}

// HearStatus takes another server's.
func (r *Registry) HearStatus(now time.Time, s Status) {
	r.Advance(now)
	if s.Server == r.config.Name {
		return
	}
	r.others[s.Server] = heardStatus{s, now}
	// Two who began to wait at the same moment on two servers would wait for
	// ever. The one at the greater name asks again, and is sent to the other.
	for _, queue := range s.Queues {
		if rm := r.waiting[queue]; rm != nil && s.Server < r.config.Name {
			r.closeRoom(rm, rooms.RefuseRequeue)
		}
	}
}

// otherServers returns those that are still heard from.
func (r *Registry) otherServers() []heardStatus {
	maps.DeleteFunc(r.others, func(_ string, s heardStatus) bool { return r.now.Sub(s.at) > statusLife })
	return slices.SortedFunc(maps.Values(r.others), func(a, b heardStatus) int { return cmp.Compare(a.Server, b.Server) })
}

// Elsewhere says where else to look for what a connection's first message asks:
// at a server that has a player waiting, or at whichever has the room with a code.
// If it returns neither, or the search fails, pass the message to Receive.
func (r *Registry) Elsewhere(now time.Time, id ConnID, hello rooms.Message) (server, code string) {
	r.Advance(now)
	c := r.conns[id]
	if c == nil || c.state != greeting || r.stopping || hello.Type == rooms.TypeList {
		return "", ""
	}
	if hello.Type == rooms.TypeQuick {
		queue := queueOf(hello)
		for _, other := range r.otherServers() {
			if r.waiting[queue] == nil && slices.Contains(other.Queues, queue) {
				return other.Server, ""
			}
		}
		return "", ""
	}
	// The other server has not counted the guesses made here, and a false host's token
	// would draw from it that the code is in use. A false guest's draws nothing.
	token, ok := rooms.ParseToken(hello.Token)
	harmless := ok && !token.HoldsSecret()
	code = strings.ToUpper(hello.Code)
	if r.rooms[code] == nil && rooms.ValidCode(code) && (harmless || c.usage.mayTry(now, hello)) {
		return "", code
	}
	return "", ""
}

// Forward says that a connection's first message went to another server. From then
// on, Receive only holds it to the limits.
func (r *Registry) Forward(now time.Time, id ConnID, hello rooms.Message) {
	r.Advance(now)
	if c := r.conns[id]; c != nil && c.state == greeting {
		r.noteHello(c, hello)
		c.state = forwarded
	}
}
