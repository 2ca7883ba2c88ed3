package rooms

import (
	"errors"
	"time"
)

const (
	// OpenWait is how long a link has to open, unless its path is slow.
	OpenWait = 15 * time.Second
	// awayWait lets a peer who only lost its connection to the server redial. On a slow
	// line it has as many round trips as redialTrips, if that is longer.
	awayWait, redialTrips = 1500 * time.Millisecond, 5
	// A peer who is still trying signals at least every 8 s.
	quietAfter = 10 * time.Second
	// A peer whose first word takes longer than this has not been trying all along.
	firstWordWait = 5 * time.Second
)

// Outcome is what has become of a link that is not open yet.
type Outcome int

const (
	// StillOpening says to go on trying.
	StillOpening Outcome = iota
	// PeerGone says that the peer left, lost the server or stopped answering.
	PeerGone
	// ServerGone says that this side lost the server, through which links are made.
	ServerGone
	// NoRoute says that both sides tried all along, and nothing got through.
	NoRoute
)

// Opening decides when to give up on a link that has not opened, and what to
// blame. It has no I/O or clock.
type Opening struct {
	peer        Peer
	patience    time.Duration
	need        time.Duration
	began       time.Time
	giveUpAt    time.Time
	heardAt     time.Time
	awayAt      time.Time     // zero while the peer is connected
	trip        time.Duration // how long the peer's first word took to come
	blame       Outcome       // if time runs out while both are there
	heard, left bool
	serverLost  bool
}

// NewOpening starts at a peer's first PeerPresent. A peer who is away, and with
// whom a match may be under way, is waited for as long as the links' time-out.
func NewOpening(now time.Time, peer Peer, timeout time.Duration) *Opening {
	return &Opening{peer: peer, patience: max(OpenWait, timeout), began: now, giveUpAt: now.Add(OpenWait), blame: NoRoute}
}

// Hear takes each event that is about the peer or the server.
func (o *Opening) Hear(now time.Time, e Event) {
	switch e.Kind {
	case PeerSignal:
		if tried := now.Sub(o.began); tried > quietAfter && now.Sub(o.heardAt) > quietAfter || tried > firstWordWait && !o.heard {
			o.startAgain(now, PeerGone)
		}
		if !o.heard {
			o.trip = min(now.Sub(o.began), time.Second)
		}
		o.heard, o.heardAt = true, now
	case PeerLeft:
		o.left = true
	case PeerAway:
		o.awayAt = now
	case PeerPresent:
		if !o.awayAt.IsZero() {
			o.startAgain(now, PeerGone)
		}
		o.awayAt = time.Time{}
	case ServerBack:
		o.serverLost = false
		o.startAgain(now, ServerGone)
	case ServerLost:
		o.serverLost = true
		// A host who runs the server hangs up with it. Silence may be our own line's.
		if o.peer.Seat == HostSeat && o.peer.Address != "" && !errors.Is(e.Err, ErrNoPong) {
			o.awayAt = now
		}
	}
}

// startAgain gives the link its whole time after a spell in which the two could not
// signal. If it is too late for that, the spell is to blame and not the route.
func (o *Opening) startAgain(now time.Time, spell Outcome) {
	if now.Sub(o.began) < o.patience {
		o.giveUpAt = now.Add(OpenWait)
	} else {
		o.blame = spell
	}
}

// Allow says how long a link may need on a slow path. It gets that long, as far as the
// time-out goes.
func (o *Opening) Allow(need time.Duration) { o.need = min(need, o.patience) }

// Excuse says that this process stood still for a while, so that the quiet was its own.
func (o *Opening) Excuse(now time.Time, stood time.Duration) {
	o.began, o.giveUpAt = o.began.Add(stood), o.giveUpAt.Add(stood)
	o.heardAt = o.heardAt.Add(min(stood, now.Sub(o.heardAt)))
}

// PeerPaused takes the peer's word that it has had to Excuse itself.
func (o *Opening) PeerPaused(now time.Time) { o.startAgain(now, PeerGone) }

// TriedLong reports whether both sides have been trying for most of OpenWait, with no spell
// in which they could not signal. Only then can a peer who gives up have found no route.
func (o *Opening) TriedLong(now time.Time) bool {
	return now.Sub(o.heardAt) <= quietAfter && o.blame == NoRoute && !o.serverLost && o.giveUpAt.Sub(now) < OpenWait/4
}

// Present reports whether both sides are at the server, as far as this one knows.
func (o *Opening) Present() bool { return o.awayAt.IsZero() && !o.left && !o.serverLost }

// Outcome returns how things stand.
func (o *Opening) Outcome(now time.Time) Outcome {
	away := !o.awayAt.IsZero()
	switch {
	case o.left, away && o.peer.New && now.Sub(o.awayAt) >= max(awayWait, redialTrips*o.trip), away && now.Sub(o.began) >= o.patience:
		return PeerGone
	case away, now.Before(o.giveUpAt):
		return StillOpening
	case o.serverLost:
		return ServerGone
	case now.Sub(o.heardAt) > quietAfter && o.blame != ServerGone:
		return PeerGone
	case now.Sub(o.began) < o.need:
		return StillOpening
	}
	return o.blame
}
