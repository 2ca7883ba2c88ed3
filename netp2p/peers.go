package netp2p

import (
	"errors"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// This file is a room's own goroutines: what it does about the server's events,
// and about each link's end.

var (
	errHostLeft      = neterror.New(ErrLeft, ErrHostGone, "the host closed the room")
	errHostGone      = neterror.New(ErrLeft, ErrHostGone, "%v", ErrHostGone)
	errRefereeLeft   = neterror.New(ErrLeft, nil, "the server closed the room")
	errServerLost    = neterror.New(ErrUnreachable, nil, "the connection to the room was lost")
	errServerStopped = neterror.New(ErrServerStopping, nil, "the server has stopped, so try again later")
)

// run follows the server until the seat is gone.
func (r *Room) run() {
	var serverOverdue, guestsOverdue <-chan time.Time
	if r.config.Token != "" && r.Seat() == r.hub() {
		guestsOverdue = time.After(max(r.config.timeout(), connectWait))
	}
	for {
		select {
		case e, ok := <-r.client.Events():
			switch {
			case !ok:
				r.loseSeat(r.client.Err())
				return
			case e.Kind == rooms.ServerLost:
				serverOverdue = time.After(r.config.timeout())
				r.hearOfServer(e)
			case e.Kind == rooms.ServerBack:
				serverOverdue = nil
				r.hearOfServer(e)
			case e.Kind == rooms.HubMoved:
				r.moveHub(e)
			default:
				r.hearOfPeer(e)
			}
		case <-serverOverdue:
			// A match needs no server, and will want it back for a reconnect.
			serverOverdue = time.After(time.Second)
			if len(r.liveLinks()) == 0 {
				r.fail(whyNoServer(r.lostServer()))
				_ = r.client.Close()
			}
		case <-guestsOverdue:
			for seat := range r.Players() {
				r.client.Release(rooms.Peer{Seat: seat}, false)
			}
		}
	}
}

func (r *Room) liveLinks() (live []*Link) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range r.links {
		if !l.ended() {
			live = append(live, l)
		}
	}
	return live
}

// lostServer returns why the server was lost, or nil while it is there.
func (r *Room) lostServer() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.serverErr
}

// whyNoServer returns what to say of a server that was lost and did not come back.
func whyNoServer(lost error) error {
	if errors.Is(lost, ErrServerStopping) {
		return errServerStopped
	}
	return errServerLost
}

// whyLeft returns what to say when the hub has closed the room or its link to us.
func (r *Room) whyLeft() error {
	if r.Refereed() {
		return errRefereeLeft
	}
	return errHostLeft
}

// whyGone returns what to say of a peer who went away while its link was opening.
func (r *Room) whyGone(seat int) error {
	switch {
	case seat != r.hub():
		return ErrLeft
	case r.Refereed():
		return errRefereeLeft
	}
	return errHostGone
}

func (r *Room) hearOfServer(e rooms.Event) {
	r.mu.Lock()
	r.serverErr = e.Err
	r.wake()
	r.mu.Unlock()
	for _, l := range r.liveLinks() {
		l.tell(e)
	}
}

// hearOfPeer passes an event to its peer's link, which it makes if the peer is new.
func (r *Room) hearOfPeer(e rooms.Event) {
	r.mu.Lock()
	l := r.links[e.Peer.Seat]
	if e.Kind == rooms.PeerPresent && !r.closed && (l == nil || l.peer.Instance != e.Peer.Instance || r.mayTryAgain(l)) {
		if l != nil && e.Peer.Rejoined {
			l.end(ErrRestarted)
		} else if l != nil {
			l.end(ErrLeft)
		}
		l = newLink(e.Peer)
		l.spectator = rooms.IsSpectator(e.Peer.Seat, r.Players())
		if peer := e.Peer; peer.Relays {
			l.socket = &socketRoute{began: time.Now(), send: func(m rooms.Relayed) { r.client.Relay(peer, m) }}
		}
		r.links[e.Peer.Seat] = l
		r.running.Go(func() { r.runLink(l) })
		r.wake()
	}
	r.mu.Unlock()
	if l == nil || l.peer.Instance != e.Peer.Instance {
		return
	}
	if e.Kind == rooms.PeerParted {
		l.end(ErrRestarted)
		return
	}
	if e.Kind == rooms.PeerRelayed {
		if opened := l.onRelayed(e); opened {
			r.arrive(arrival{link: l})
		}
		return
	}
	// The server hangs up next, and the loss of our seat must not be taken for the cause.
	if e.Kind == rooms.PeerLeft && l.Seat() == r.hub() && !l.hasOpened() {
		why := r.whyLeft()
		if errors.Is(e.Err, ErrHostGone) {
			why = errHostGone
		} else if errors.Is(e.Err, ErrServerStopping) {
			why = errServerStopped
		}
		r.failOpening(l, why)
	}
	l.tell(e)
}

// mayTryAgain reports whether a link that has ended is made again, when the server
// names the same peer. In a group the server has the say. Elsewhere, two guests may
// have given it up only because one was away; unlike the hub, neither has freed a seat.
func (r *Room) mayTryAgain(l *Link) bool {
	return l.ended() && (r.group() || r.Seat() != r.hub() && l.Seat() != r.hub() && !l.hasOpened() && !errors.Is(l.reason(), ErrNoRoute))
}

// failOpening ends a link that never opened, and tells Accept if that concerns it.
func (r *Room) failOpening(l *Link, why error) {
	if l.ended() {
		return
	}
	noRoute := errors.Is(why, ErrNoRoute)
	// A spectator who cannot get through is no reason for the players to stop.
	if noRoute && !l.Spectator() {
		r.arrive(arrival{err: why})
	}
	r.mu.Lock()
	locked := r.locked
	r.mu.Unlock()
	switch {
	case r.Passes():
	case l.Seat() == r.hub() && !noRoute:
		r.fail(why)
	case r.Seat() == rooms.RefereeSeat && l.Seat() == rooms.HostSeat && !locked && !r.group():
		// Nobody else may take that seat, so the room would wait for ever.
		r.fail(errHostGone)
	}
	l.end(why)
}

// loseSeat ends the links that cannot do without the seat.
func (r *Room) loseSeat(why error) {
	for _, l := range r.liveLinks() {
		switch {
		case errors.Is(why, neterror.ErrSeatTaken):
			l.end(why)
		case l.hasOpened():
		case errors.Is(why, ErrSeatLost) && l.noRoute.Load() != nil && l.signalled.Load() && l.silence() > attemptWait:
			// The host gave up on reaching us just before we would have.
			r.failOpening(l, *l.noRoute.Load())
		default:
			r.failOpening(l, why)
		}
	}
	r.fail(why)
}

// runLink owns a link from its first signal to its end.
func (r *Room) runLink(l *Link) {
	c := connector{room: r, link: l, log: r.log.With("peer", l.Seat()), progress: make(chan progress)}
	err := c.run()
	c.log.Info("link ended", "why", err)
	var closing sync.WaitGroup
	closing.Go(c.tearDown)
	defer closing.Wait()
	if r.Seat() == rooms.HostSeat && !r.Refereed() && r.Players() > 2 && !r.group() && !l.Spectator() && errors.Is(err, ErrLost) {
		r.holdSeat(l)
	}
	r.mu.Lock()
	// A host that leaves lets the others keep their seats, and play on.
	if r.Seat() == r.hub() && !r.closed && !errors.Is(err, ErrRestarted) {
		// One who vanished while joining may be starting again, to return with the token.
		r.client.Release(l.peer, !l.hasOpened() && errors.Is(err, ErrLeft))
	}
	r.mu.Unlock()
	if l.Seat() == r.hub() && errors.Is(err, ErrLeft) && !r.Passes() {
		r.fail(r.whyLeft())
	}
	if r.byOffer {
		r.fail(neterror.New(ErrClosed, nil, "the codes have been used, so start again with new ones"))
	}
}

// holdSeat waits for as long as the peer of a lost link may be playing through
// the others. With no seat its links to them could not redial, and would take a
// second's silence for its leaving.
func (r *Room) holdSeat(l *Link) {
	for {
		r.mu.Lock()
		held, changed := r.locked && !r.closed && r.links[l.Seat()] == l, r.changed
		r.mu.Unlock()
		if !held {
			return
		}
		select {
		case <-changed:
		case <-l.closeCalled:
			return
		}
	}
}
