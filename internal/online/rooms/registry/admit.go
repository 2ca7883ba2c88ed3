package registry

import (
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// This file answers a connection's first message. Each function returns why it
// refuses, or nothing.

func (r *Registry) admit(c *conn) rooms.Refusal {
	hello := c.hello
	switch {
	case hello.Version != rooms.Version:
		return rooms.RefuseVersion
	case hello.Type == rooms.TypeList:
		r.list(c)
		return ""
	case hello.Instance == "", hello.Type != rooms.TypeHost && hello.Type != rooms.TypeJoin && hello.Type != rooms.TypeQuick:
		return rooms.RefuseMalformed
	case r.stopping && r.config.Embedded:
		return rooms.RefuseHostGone
	case r.stopping:
		return rooms.RefuseStopping
	case hello.Type == rooms.TypeQuick:
		return r.pair(c)
	case hello.Token != "":
		return r.readmit(c)
	case hello.Code != "" && !c.usage.mayTry(r.now, hello):
		// The right code is refused too, or the guessing could go on.
		return rooms.RefuseGuesses
	case hello.Type == rooms.TypeJoin:
		return r.join(c)
	case hello.Refereed:
		return r.hostRefereed(c)
	}
	rm, why := r.openRoom(c, r.newSecret())
	if why == "" {
		r.sit(c, rm, rooms.HostSeat)
	}
	return why
}

func (r *Registry) join(c *conn) rooms.Refusal {
	rm := r.rooms[c.hello.Code]
	switch {
	case rm == nil || rm.queue != "":
		c.usage.guesses.AllowN(r.now, 1)
		if r.closed.has(c.hello.Code) {
			return rooms.RefuseHostGone
		}
		return rooms.RefuseNoRoom
	case rm.game != c.hello.Game:
		return rooms.RefuseOtherGame
	case rm.lacksHost():
		return rooms.RefuseHostGone
	}
	first, end := rooms.HostSeat+1, rm.players
	if c.hello.Spectate {
		first, end = rooms.FirstSpectator(rm.players), rooms.RefereeSeat
	} else if rm.group() {
		first = rooms.HostSeat // which is free if the host has gone
	}
	for i := range end - first {
		n := first + i
		if rm.forgotten && (c.hello.Spectate || rm.group()) {
			n = end - 1 - i // Those who were here may yet come back to the first seats.
		}
		if rm.seat(n).held {
			continue
		}
		why := r.mayFill(rm, n)
		if why == "" {
			r.sitAnew(c, rm, n)
		}
		return why
	}
	return rooms.RefuseFull
}

// mayFill says whether a seat that is free may be taken.
func (r *Registry) mayFill(rm *room, n int) rooms.Refusal {
	switch {
	case rm.locked && rm.group():
		return rooms.RefuseLocked
	case n >= rm.players:
		return ""
	case rm.locked:
		return rooms.RefuseFull
	case rm.refereed() && rm.held(0, rm.players) == rm.quorum()-1:
		return r.mayStartMatch(rm.referee.network)
	}
	return ""
}

// readmit gives a seat back to the bearer of its token. A guest's false token
// gets one answer whether or not the room exists, so it is no way to guess.
func (r *Registry) readmit(c *conn) rooms.Refusal {
	hello := c.hello
	t, ok := rooms.ParseToken(hello.Token)
	asHost := hello.Type == rooms.TypeHost
	if !ok || t.HoldsSecret() && !asHost || t.Seat != rooms.HostSeat && asHost || t.Seat == rooms.RefereeSeat || hello.Code != t.Code {
		return rooms.RefuseSeatLost
	}
	rm := r.rooms[t.Code]
	known := rm != nil && t.ValidFor(rm.secret)
	if !known && t.HoldsSecret() {
		return r.restoreRoom(c, t, t.Key)
	}
	if rm == nil && hello.Secret != "" && t.Seat < rooms.GroupPlayers && t.ValidFor(hello.Secret) {
		c.hello.Players = rooms.GroupPlayers // It became that group's hub.
		return r.restoreRoom(c, t, hello.Secret)
	}
	if !known {
		return rooms.RefuseSeatLost
	}
	st := rm.seat(t.Seat)
	// The seat was freed, the token was kept, and nobody has sat there since.
	kept := !st.held && t.Generation == st.generation
	switch {
	case rm.game != hello.Game:
		return rooms.RefuseOtherGame
	case t.Seat == rm.hub && rm.hubLeft, t.Generation < st.generation, rm.queue != "":
		return rooms.RefuseReleased
	case kept && (hello.Redial || rm.lacksHost() || r.mayFill(rm, t.Seat) != ""):
		// The others have been told that this instance left, so only a new one may return.
		return rooms.RefuseReleased
	case t.Generation > st.generation && st.instance != "":
		// After a restart, an earlier holder of the seat got here first.
		r.freeSeat(rm, t.Seat, voidToken)
	case hello.Redial && st.instance != "" && st.instance != hello.Instance:
		return rooms.RefuseSeatTaken
	}
	st.generation = t.Generation
	r.sit(c, rm, t.Seat)
	return ""
}

// restoreRoom reopens a room that the server has forgotten.
func (r *Registry) restoreRoom(c *conn, t rooms.Token, secret string) rooms.Refusal {
	if !c.usage.mayTry(r.now, c.hello) {
		return rooms.RefuseGuesses
	}
	rm, why := r.openRoom(c, secret)
	if why != "" {
		return why
	}
	for _, n := range c.hello.Held {
		if n >= 0 && n < rooms.RefereeSeat {
			rm.seat(n).held = true
		}
	}
	if !c.hello.Redial {
		// The host crashed too, and cannot say who was here.
		rm.forgotten = true
		for n := 0; n < rm.players && !rm.group(); n++ {
			rm.seat(n).held = true
		}
	}
	rm.hub, rm.seat(t.Seat).generation = t.Seat, t.Generation
	r.sit(c, rm, t.Seat)
	return ""
}

// openRoom makes the room that c's first message describes, with nobody in it.
func (r *Registry) openRoom(c *conn, secret string) (*room, rooms.Refusal) {
	hello, code := c.hello, c.hello.Code
	if code == "" {
		code = rooms.NewCode(r.config.Random)
	}
	switch {
	case !rooms.ValidCode(code) || !rooms.ValidPlayers(hello.Players):
		return nil, rooms.RefuseMalformed
	case r.config.Embedded && !c.InProcess:
		return nil, rooms.RefuseEmbedded
	case c.usage.rooms >= r.config.RoomsPerAddress:
		return nil, rooms.RefuseRooms
	case len(r.rooms) >= r.config.Rooms:
		return nil, rooms.RefuseBusy
	case r.rooms[code] != nil:
		c.usage.guesses.AllowN(r.now, 1)
		return nil, rooms.RefuseCodeInUse
	}
	if hello.Code != "" {
		c.usage.choices.AllowN(r.now, 1)
	}
	r.opened++
	rm := &room{id: r.opened, code: code, game: hello.Game, secret: secret, players: hello.Players, opener: c.usage}
	rm.passes = rm.group() && !r.config.Embedded && !hello.Refereed
	rm.opener.rooms++
	r.rooms[code] = rm
	r.describe(rm, hello)
	r.emit(Event{Kind: RoomOpened, Room: rm.id, Code: code})
	return rm, ""
}

// newSecret returns 150 random bits.
func (r *Registry) newSecret() string {
	random := r.config.Random
	return rooms.NewCode(random) + rooms.NewCode(random) + rooms.NewCode(random)
}
