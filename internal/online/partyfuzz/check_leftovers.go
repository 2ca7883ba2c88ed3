package partyfuzz

import (
	"fmt"
	"slices"
	"time"
)

// closeWait is more than a goodbye takes.
const closeWait = 10 * time.Second

// leaveAll sends everyone home, and looks at what is left.
func (s *scene) leaveAll() {
	s.note("", "Everyone leaves.")
	s.period = settling
	for _, v := range s.visitors() {
		v.leave()
	}
	for _, p := range s.people {
		if !s.waitUntil(closeWait, lookEvery, func() bool { return p.leftBehind() == "" }) {
			s.fail(ruleLeftOpen, "%s has left, and still has %s", p.name, p.leftBehind())
		}
	}
	// A server waits for those who may come back, and that is nobody if all said goodbye.
	limit, every := closeWait, lookEvery
	if slices.ContainsFunc(s.history, func(t trouble) bool { return slices.Contains(silences, t.what) }) {
		limit, every = forgetWait, time.Second
	}
	if !s.waitUntil(limit, every, func() bool { return s.server.leftBehind() == "" }) {
		s.fail(ruleLeftOnServer, "%v after everyone has left, the server still has %s", limit, s.server.leftBehind())
	}
}

func (p *person) leftBehind() string {
	for _, v := range p.visits {
		switch {
		case v.process.Dead():
		case !v.closed:
			return "a party that is closing"
		case v.unreported > 0:
			return "a match with no result"
		}
	}
	return p.computer.leftBehind()
}

func (sv *server) leftBehind() string {
	switch stats := sv.rooms.Stats(); {
	case stats.RefereedRooms+stats.RefereedMatches+sv.refereed > 0:
		return "a referee's place"
	case stats.Rooms+stats.Waiting+stats.Connections > 0:
		return fmt.Sprintf("%d rooms and %d connections", stats.Rooms, stats.Connections)
	}
	return sv.computer.leftBehind()
}

// leftBehind leaves out what a crash left, which nothing could have tidied.
func (c *computer) leftBehind() string {
	switch {
	case c.process.Dead():
		return ""
	case slices.ContainsFunc(c.disk.files, func(f *file) bool { return f.open && f.process == c.process }):
		return "an open file"
	case slices.ContainsFunc(c.disk.seats, func(f *seatFile) bool { return f.holder == c.process }):
		return "a saved seat"
	}
	return c.process.LeftBehind()
}
