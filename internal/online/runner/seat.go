package runner

import (
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

const (
	seatVersion = 1
	// TouchEvery is how often a saved seat shows that its game is still running.
	TouchEvery = time.Second
	// aloneTimeout is how long a room that nobody else is in is worth going back to.
	aloneTimeout = time.Minute
	// lateTimeout is how long after the others gave up a player is still told what became of their match.
	lateTimeout = time.Minute
	// diskWait is how long a goodbye waits for the seat to be removed.
	diskWait = 3 * time.Second
)

// SavedSeat is what a game needs to take its place back after a crash. It is
// saved from the moment that the game is let in, touched while it runs and removed
// when it leaves, so one that is fresh and has no running game is from a crash that
// the others are still waiting out.
type SavedSeat[F any] struct {
	Version int           `json:"version"`
	Token   string        `json:"token"`
	Invite  string        `json:"invite"`
	Room    *Hosted[F]    `json:"room,omitzero"` // a host's
	Timeout time.Duration `json:"timeout"`
	// Recording is the file of match number Match, while that is being played.
	Match     int    `json:"epoch"`
	Recording string `json:"recording"`

	Playing  bool           `json:"playing,omitzero"`
	Couch    protocol.Couch `json:"couch,omitzero"`
	Pick     protocol.Picks `json:"pick,omitzero"`
	Spectate bool           `json:"spectate,omitzero"`
	Group    bool           `json:"group,omitzero"`
	Guest    bool           `json:"guest,omitzero"`   // a group's host, who came back to find another
	Alone    bool           `json:"alone,omitzero"`   // no other player was there
	Private  bool           `json:"private,omitzero"` // a quick match's

	// Late says that the others have stopped waiting, so only Config.Rejoin tries it.
	Late bool `json:"-"`
}

func (s *SavedSeat[F]) wasPlaying() bool { return s.Playing || s.Recording != "" }

// saveSeat keeps the saved seat up to date.
func (r *Runner[F]) saveSeat() {
	p, c := r.party, &r.config
	if !r.open || r.ended || c.Seats == nil || r.room.Token() == "" {
		return
	}
	// While we find our way back, what was saved before the crash still holds.
	if before := r.opening.seat; before != nil && !r.opening.spent && p.ComingBack() {
		r.seat.save(r.now, *before)
		return
	}
	seat := SavedSeat[F]{
		Version: seatVersion, Token: r.room.Token(), Invite: r.invite, Room: r.hosted, Timeout: p.Timeout(),
		Match: r.match.Number, Couch: p.Couch(), Pick: p.Picks(), Spectate: c.Request.Config.Spectate, Alone: p.Alone(), Group: p.Group(),
		Guest: r.opening.asGuest, Private: c.Request.Way == QuickMatch || c.Rejoin != nil && c.Rejoin.Private,
	}
	if p.Phase() == party.Playing && p.Seat() != protocol.NoSeat {
		seat.Playing, seat.Recording = true, r.match.Path
	}
	if seat.Alone && c.Hosted != nil {
		seat.Timeout = max(seat.Timeout, aloneTimeout)
	}
	r.seat.save(r.now, seat)
}

// seatKeeper is the only caller of a SeatStore, from a worker. If the disk fails,
// all that is lost is the way back after a crash.
type seatKeeper[F any] struct {
	store SeatStore[F]
	wants func(*SavedSeat[F]) bool
	wake  func()

	last      SavedSeat[F]
	touchedAt time.Time

	mu       sync.Mutex // the worker shares what follows
	searched bool
	old      *SavedSeat[F]
	refusal  error
	unsaved  *SavedSeat[F]
	leaving  bool
	done     bool
}

func keepSeat[F any](store SeatStore[F], start background.Start, wants func(*SavedSeat[F]) bool) *seatKeeper[F] {
	if store == nil {
		return &seatKeeper[F]{wake: func() {}, searched: true, done: true}
	}
	k := &seatKeeper[F]{store: store, wants: wants}
	k.wake = start.Worker(k.work)
	k.wake()
	return k
}

func (k *seatKeeper[F]) work() (finished bool) {
	if _, searched, _ := k.found(); !searched {
		old, refusal := k.store.Take(k.wants)
		k.mu.Lock()
		k.old, k.refusal, k.searched = old, refusal, true
		k.mu.Unlock()
	}
	k.mu.Lock()
	unsaved, leaving := k.unsaved, k.leaving
	k.mu.Unlock()
	switch {
	case leaving:
		k.store.Remove()
	case unsaved == nil:
		k.store.Touch()
	case k.store.Save(unsaved) != nil:
		return false // It is tried again with the next touch.
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.unsaved == unsaved {
		k.unsaved = nil
	}
	k.done = leaving
	return leaving
}

// found returns the seat that a crash left, once the search is done.
func (k *seatKeeper[F]) found() (old *SavedSeat[F], done bool, refusal error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.old, k.searched, k.refusal
}

// save writes the seat if it has changed, and otherwise touches it when that is due.
func (k *seatKeeper[F]) save(now time.Time, seat SavedSeat[F]) {
	if seat != k.last {
		k.last = seat
		k.mu.Lock()
		k.unsaved = new(k.last)
		k.mu.Unlock()
	} else if now.Sub(k.touchedAt) < TouchEvery {
		return
	}
	k.touchedAt = now
	k.wake()
}

func (k *seatKeeper[F]) remove() {
	k.mu.Lock()
	k.leaving = true
	k.mu.Unlock()
	k.wake()
}

func (k *seatKeeper[F]) removed() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.done
}
