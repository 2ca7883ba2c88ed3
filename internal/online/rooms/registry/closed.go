package registry

import "time"

// closedMemory is how long an invite to a room that has closed, and so has no host,
// is told from a mistyped one.
const closedMemory = 10 * time.Minute

// closedRooms has the codes of those rooms, and no more than the server has rooms.
type closedRooms struct {
	oldestFirst []closedRoom
	count       map[string]int // by code
	expiry      timer
}

type closedRoom struct {
	code     string
	forgetAt time.Time
}

func (c *closedRooms) has(code string) bool { return c.count[code] > 0 }

func (r *Registry) rememberClosed(code string) {
	c := &r.closed
	if c.count == nil {
		c.count = map[string]int{}
	}
	c.count[code]++
	c.oldestFirst = append(c.oldestFirst, closedRoom{code, r.now.Add(closedMemory)})
	r.forgetClosed()
}

func (r *Registry) forgetClosed() {
	for c := &r.closed; len(c.oldestFirst) > 0; c.oldestFirst = c.oldestFirst[1:] {
		oldest := c.oldestFirst[0]
		if oldest.forgetAt.After(r.now) && len(c.oldestFirst) <= r.config.Rooms {
			r.after(&c.expiry, oldest.forgetAt.Sub(r.now), r.forgetClosed)
			return
		}
		c.count[oldest.code]--
		if c.count[oldest.code] == 0 {
			delete(c.count, oldest.code)
		}
	}
}
