package match

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/netp2p"
)

// Limits on what players may ask of a referee.
const (
	// A player's messages after the hello are pings and moves of a cursor.
	maxWishBytes, wishesPerSecond, wishBurst = 256, 60, 300
	// maxIdle is how long a room may go without a match.
	maxIdle = 15 * time.Minute
)

// Referee runs refereed rooms, on a server.
type Referee struct {
	options Options
	hello   hello
	archive Archive
	log     *slog.Logger

	rooms             atomic.Int32
	draining, closing atomic.Bool // start no more matches; end those under way
}

// Archive keeps a referee's recordings. It is called for each match, and returns
// where below the server's root the replay will be, and the file to write it to.
type Archive func(title string, public bool) (path string, file io.WriteCloser, err error)

// NewReferee plays by the options' Rules and Timeout. The archive may be nil.
func NewReferee(options Options, archive Archive, log *slog.Logger) *Referee {
	return &Referee{options: options, hello: hello{Versions: ourVersions, Ruleset: describe(options.Rules)}, archive: archive, log: log}
}

// refereeRoom is the server's side of one party.
type refereeRoom struct {
	*Referee
	room    *netp2p.Room
	now     time.Time
	idleAt  time.Time // when it opened, or its last match ended
	hangUps sync.WaitGroup

	players []*contestant // by seat; nil while it is free
	stages  []uint8       // nil until the host has said what the room plays
	table   table
	stale   bool // the players' tables are
	match   *refereeMatch

	hello   hello // with the room's format, for spectators
	gallery gallery
	early   []*netp2p.Link // spectators who came before the host's hello
}

type contestant struct {
	peer
	allowance *rate.Limiter
}

// Run referees one room, in real time, until its players have gone or the
// server closes. It is the function that netp2p.Referee wants.
func (r *Referee) Run(room *netp2p.Room) {
	rr := &refereeRoom{Referee: r, room: room, idleAt: time.Now(), hello: r.hello, players: make([]*contestant, room.Players())}
	rr.gallery = gallery{hello: &rr.hello, timeout: r.options.timeout(), hangUp: rr.hangUp, note: func(string) { rr.stale = true }}
	r.rooms.Add(1)
	defer r.rooms.Add(-1)
	for next := time.Now(); !r.closing.Load(); {
		if rr.now = time.Now(); !rr.tick() {
			break
		}
		if next = next.Add(Frame); rr.now.Sub(next) > maxCatchUp {
			next = rr.now
		}
		time.Sleep(time.Until(next))
	}
	if rr.match != nil {
		rr.match.close()
	}
	_ = room.Close()
	rr.hangUps.Wait()
}

// Stop closes each room as its match ends, and the rest when ctx does. It
// returns once every player has been told, so the server must outlive it.
func (r *Referee) Stop(ctx context.Context) {
	r.draining.Store(true)
	for r.rooms.Load() > 0 {
		if ctx.Err() != nil {
			r.closing.Store(true)
		}
		time.Sleep(Frame)
	}
}

func (r *refereeRoom) hangUp(link *netp2p.Link) { r.hangUps.Go(func() { _ = link.Close() }) }

// tick runs one frame, and reports whether the room is still open.
func (r *refereeRoom) tick() bool {
	open := r.admit()
	for _, c := range r.players {
		if c != nil && c.gone == nil {
			if err := r.listen(c); err != nil {
				r.lose(c, err)
			}
		}
	}
	var showing *programme
	if r.match == nil {
		open = r.choose() && open
	} else if showing = r.match.tick(); r.match.over() {
		r.match.close()
		r.match, r.idleAt, r.stale = nil, r.now, true
	}
	r.gallery.poll(r.now, showing)
	if r.stale {
		r.announce()
	}
	return open
}

// admit takes each link that has come up, and reports whether more may come.
func (r *refereeRoom) admit() bool {
	for {
		link, err := r.room.Poll()
		switch {
		case errors.Is(err, netp2p.ErrNoRoute):
		case link == nil:
			return err == nil
		case !link.Spectator():
			r.seat(link)
		case r.stages != nil:
			r.gallery.admit(r.now, link)
		default:
			r.early = append(slices.DeleteFunc(r.early, func(l *netp2p.Link) bool { return l.Err() != nil }), link)
		}
	}
}

func (r *refereeRoom) seat(link *netp2p.Link) {
	c := r.players[link.Seat()]
	switch {
	case !r.table.Full:
		c = &contestant{peer: peer{seat: link.Seat()}, allowance: rate.NewLimiter(wishesPerSecond, wishBurst)}
		r.players[c.seat], r.stale = c, true
	case c.gone != nil || !link.Rejoined():
		r.hangUp(link)
		return
	default:
		c.returning, c.wish.Ready, r.stale = true, false, true
	}
	c.link, c.heardAt = link, r.now
	c.send(message{Hello: &r.Referee.hello})
}

// listen takes what a player has sent. An error is the end of that player.
func (r *refereeRoom) listen(c *contestant) error {
	for range pollQuota {
		packet, ok := c.link.Receive()
		if !ok {
			break
		}
		if r.match != nil && !c.returning && r.match.receive(c.seat, packet) {
			c.heardAt = r.now
		}
	}
	// The allowance ends this loop if nothing else does.
	for data, ok := c.link.ReceiveReliable(); ok; data, ok = c.link.ReceiveReliable() {
		if err := r.hear(c, data); err != nil {
			return err
		}
		c.heardAt = r.now
	}
	if broken := c.link.Err(); broken != nil && !errors.Is(broken, netp2p.ErrRestarted) {
		return broken
	}
	if r.now.Sub(c.heardAt) > r.options.timeout() {
		return netp2p.ErrLost
	}
	return nil
}

func (r *refereeRoom) hear(c *contestant, data []byte) error {
	greeting := c.hello == nil || c.returning
	if !c.allowance.AllowN(r.now, 1) || !greeting && len(data) > maxWishBytes {
		return neterror.ErrFlooded
	}
	m, err := decode(data)
	switch {
	case err != nil, m.unknown():
		return err
	case (m.Hello != nil) != greeting:
		return errOutOfTurn
	case m.Hello != nil:
		return r.hearHello(c, m.Hello)
	case m.Ping != nil:
		c.send(message{Pong: &ping{Serial: m.Ping.Serial, Waited: uint32(Frame.Microseconds() / 2)}})
		return nil
	case m.Wish == nil:
		return errOutOfTurn
	}
	if err := m.Wish.check(r.options.Rules); err != nil {
		return err
	}
	// An older wish crossed with the start of a match, which settled it.
	if m.Wish.Epoch == r.table.Epoch && *m.Wish != c.wish {
		// During a match it would be a way to have the server flood the others.
		c.wish, r.stale = *m.Wish, r.stale || r.match == nil
	}
	return nil
}

func (r *refereeRoom) hearHello(c *contestant, h *hello) (err error) {
	if err := r.hello.mismatch(h, "the player"); err != nil {
		if r.hello.Versions.lacks(h.Versions) {
			r.log.Warn("a player has a newer version of Backstep, so this server needs updating to referee them")
		}
		return err
	}
	if c.seat == hostSeat && r.stages == nil {
		if r.stages, err = h.Format.Stages(r.options.Rules, len(r.players)); err != nil {
			return err
		}
		r.table.Format, r.hello.Format = h.Format, h.Format
		for _, link := range r.early {
			r.gallery.admit(r.now, link)
		}
		r.early = nil
	}
	c.hello, c.returning, r.stale = h, false, true
	if r.match != nil {
		r.announce()
		return r.match.readmit(c)
	}
	return nil
}

// lose frees a guest's seat while the room is filling. Later, the loss is for good.
func (r *refereeRoom) lose(c *contestant, why error) {
	r.log.Debug("referee lost a player", "seat", c.seat, "why", why)
	if !r.table.Full && c.seat != hostSeat {
		r.players[c.seat] = nil
	}
	c.gone = why
	if r.match != nil {
		r.match.referee.Drop(c.seat)
	}
	if r.announce(); r.table.Full {
		c.send(message{Table: &r.table})
	}
	r.hangUp(c.link)
}

// announce sends everyone the table.
func (r *refereeRoom) announce() {
	t := &r.table
	r.stale, t.Playing, t.Watchers = false, r.match != nil, r.gallery.count()
	for seat, c := range r.players {
		if t.Places[seat] = (place{}); c != nil && c.hello != nil {
			t.Places[seat] = place{Taken: true, Gone: c.gone != nil, Name: c.hello.Name, Wish: c.wish}
		}
	}
	if r.stages == nil {
		return
	}
	for c := range r.present {
		c.send(message{Table: t})
	}
}

// present yields the players who have said hello and are still here.
func (r *refereeRoom) present(yield func(*contestant) bool) {
	for _, c := range r.players {
		if c != nil && c.hello != nil && c.gone == nil && !c.returning && !yield(c) {
			return
		}
	}
}

// choose starts a match when everyone wants one, and reports whether there can be another.
func (r *refereeRoom) choose() bool {
	if r.draining.Load() || r.now.Sub(r.idleAt) > maxIdle || slices.ContainsFunc(r.players, func(c *contestant) bool { return c != nil && c.gone != nil }) {
		return false
	}
	here, selecting, ready := 0, 0, 0
	for c := range r.present {
		if here++; c.wish.Ready {
			ready++
		}
		if c.wish.Selecting {
			selecting++
		}
	}
	if here == len(r.players) && !r.table.Full {
		r.table.Full, r.stale = true, true
		r.room.SetLocked(true)
	}
	if ready < len(r.players) || selecting%len(r.players) != 0 {
		return true
	}
	var err error
	if r.match, err = newRefereeMatch(r); err != nil {
		r.log.Error("a refereed match could not start", "why", err)
	}
	return err == nil
}

// setup is the match that the players have chosen.
func (r *refereeRoom) setup() sim.Setup {
	var fighters []uint8
	for _, c := range r.players {
		fighters = append(fighters, c.wish.Fighter)
	}
	stage := r.players[hostSeat].wish.Stage
	if !slices.Contains(r.stages, stage) {
		stage = r.stages[0]
	}
	return r.table.Format.Setup(stage, fighters)
}

// lastFrame is the earliest at which any player wants the match to end.
func (r *refereeRoom) lastFrame() int {
	last := maxRefereedFrames
	for _, c := range r.players {
		last = min(last, cmp.Or(c.hello.Frames, last))
	}
	return last
}
