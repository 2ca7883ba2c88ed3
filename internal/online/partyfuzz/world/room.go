package world

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/netp2p"
)

// As in netp2p.
var (
	errHostLeft      = neterror.New(neterror.ErrLeft, neterror.ErrHostGone, "the host closed the room")
	errHostGone      = neterror.New(neterror.ErrLeft, neterror.ErrHostGone, "%v", neterror.ErrHostGone)
	errRefereeLeft   = neterror.New(neterror.ErrLeft, nil, "the server closed the room")
	errServerLost    = neterror.New(neterror.ErrUnreachable, nil, "the connection to the room was lost")
	errServerStopped = neterror.New(neterror.ErrServerStopping, nil, "the server has stopped, so try again later")
)

// Room stands in for a netp2p.Room, and is a runner.Room. Its methods follow those
// of the same names in netp2p/peers.go.
type Room struct {
	process  *Process
	config   netp2p.Config
	client   *client // nil until it has a seat
	embedded *Server
	onClosed func()

	opened     bool
	openErr    error
	cancelOpen func()

	links        [rooms.SeatCount]*Link // the latest for each seat, even if it has ended
	live         []*Link
	held         []*Link // lost, but whose peers keep their seats for now
	ended        []int
	arrivals     []arrival
	err          error
	serverErr    error
	hubSeat      int
	hubErr       error
	serverLostAt time.Duration
	locked       bool
	closing      bool
	closed       bool
}

type arrival struct {
	link *Link
	err  error
}

func (p *Process) newRoom(config netp2p.Config) *Room {
	config.Timeout = cmp.Or(config.Timeout, 15*time.Second)
	r := &Room{process: p, config: config}
	p.rooms = append(p.rooms, r)
	return r
}

// seat starts the room's client, on a connection that has had its welcome.
func (r *Room) seat(url string, s *socket, hello, welcome rooms.Message) {
	session, reply := rooms.NewSession(hello, welcome)
	r.client = &client{process: r.process, url: url, welcome: welcome, session: session, onEvent: r.hear, onEnd: r.loseSeat}
	r.hubSeat = rooms.HubOf(welcome)
	r.client.use(s)
	r.client.send(reply)
	if r.config.Token != "" && r.Seat() == r.hubSeat {
		r.process.After(max(r.config.Timeout, rooms.OpenWait), func() {
			for seat := range r.Players() {
				r.client.send(session.Release(rooms.Peer{Seat: seat}, false))
			}
		})
	}
	r.process.After(checkEvery, r.check)
}

// Opened is as in runner.Room, like the methods that follow.
func (r *Room) Opened() (bool, error) { return r.opened, r.openErr }

func (r *Room) Seat() int       { return r.client.welcome.Seat }
func (r *Room) Players() int    { return r.client.welcome.Players }
func (r *Room) Refereed() bool  { return r.client.welcome.Refereed }
func (r *Room) Public() bool    { return r.client.welcome.Public }
func (r *Room) Title() string   { return r.client.welcome.Title }
func (r *Room) Token() string   { return r.client.welcome.Token }
func (r *Room) LocalOnly() bool { return false }
func (r *Room) Closed() bool    { return r.closed }

func (r *Room) Invite() string {
	return rooms.Invite{Server: r.client.url, Code: r.client.welcome.Code}.String()
}

func (r *Room) TakeReply(string) error { return neterror.ErrBadConfig }

func (r *Room) OpenPort() <-chan error {
	answer := make(chan error, 1)
	answer <- neterror.ErrNoGateway
	return answer
}

func (r *Room) Poll() (runner.Link, error) {
	if len(r.arrivals) == 0 {
		return nil, r.err
	}
	a := r.arrivals[0]
	r.arrivals = r.arrivals[1:]
	if a.err != nil {
		return nil, a.err
	}
	return a.link, nil
}

// Ended returns the seat of each link that has, whether or not it opened.
func (r *Room) Ended() []int { return r.ended }

func (r *Room) SetLocked(locked bool) {
	r.locked = locked
	r.client.send(r.client.session.Lock(locked))
	r.releaseHeld()
}

func (r *Room) Close() {
	if r.closing {
		return
	}
	r.closing, r.err, r.arrivals = true, neterror.ErrClosed, nil
	if r.client == nil {
		if r.cancelOpen != nil {
			r.cancelOpen()
		}
		r.process.After(0, r.finishClosing)
		return
	}
	for _, l := range slices.Clone(r.live) {
		l.HangUp()
	}
	r.process.After(0, r.goOnClosing)
}

func (r *Room) goOnClosing() {
	switch {
	case !r.closing || len(r.live) > 0:
	case r.client.ended:
		r.finishClosing()
	default:
		r.client.leave()
	}
}

func (r *Room) finishClosing() {
	if r.closed {
		return
	}
	r.closed = true
	if r.embedded != nil {
		r.embedded.Close()
	}
	if r.onClosed != nil {
		r.onClosed()
	}
}

func (r *Room) Hub() (int, error) { return r.hubSeat, r.hubErr }
func (r *Room) Passes() bool      { return r.client.welcome.Passes }
func (r *Room) Meet(seats ...int) { r.client.send(r.client.session.Meet(seats)) }
func (r *Room) Challenge()        { r.client.send(r.client.session.Challenge()) }

func (r *Room) group() bool { return r.Players() == rooms.GroupPlayers }

func (r *Room) arrive(a arrival) {
	if !r.closing {
		r.arrivals = append(r.arrivals, a)
	}
}

func (r *Room) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *Room) check() {
	if r.closed {
		return
	}
	for _, l := range slices.Clone(r.live) {
		l.check()
	}
	if r.serverErr != nil && r.process.world.elapsed-r.serverLostAt > r.config.Timeout && len(r.live) == 0 {
		r.fail(r.whyNoServer())
		r.client.leave()
	}
	r.process.After(checkEvery, r.check)
}

func (r *Room) whyNoServer() error {
	if errors.Is(r.serverErr, neterror.ErrServerStopping) {
		return errServerStopped
	}
	return errServerLost
}

func (r *Room) whyLeft() error {
	if r.Refereed() {
		return errRefereeLeft
	}
	return errHostLeft
}

func (r *Room) whyGone(seat int) error {
	switch {
	case seat != r.hubSeat:
		return neterror.ErrLeft
	case r.Refereed():
		return errRefereeLeft
	}
	return errHostGone
}

func (r *Room) hear(e rooms.Event) {
	if e.Kind == rooms.HubMoved {
		r.hubSeat, r.hubErr = e.Peer.Seat, e.Err
		return
	}
	if e.Kind != rooms.ServerLost && e.Kind != rooms.ServerBack {
		r.hearOfPeer(e)
		return
	}
	r.serverErr, r.serverLostAt = e.Err, r.process.world.elapsed
	for _, l := range r.live {
		l.hear(e)
	}
}

func (r *Room) hearOfPeer(e rooms.Event) {
	l := r.links[e.Peer.Seat]
	if e.Kind == rooms.PeerPresent && !r.closing && (l == nil || l.peer.Instance != e.Peer.Instance || r.mayTryAgain(l)) {
		if l != nil && e.Peer.Rejoined {
			l.end(neterror.ErrRestarted)
		} else if l != nil {
			l.end(neterror.ErrLeft)
		}
		l = r.newLink(e.Peer)
		r.links[e.Peer.Seat], r.live = l, append(r.live, l)
		r.releaseHeld()
	}
	if l == nil || l.peer.Instance != e.Peer.Instance {
		return
	}
	if e.Kind == rooms.PeerParted {
		l.end(neterror.ErrRestarted)
	}
	if e.Kind == rooms.PeerLeft && l.Seat() == r.hubSeat && !l.opened {
		why := r.whyLeft()
		if errors.Is(e.Err, neterror.ErrHostGone) {
			why = errHostGone
		} else if errors.Is(e.Err, neterror.ErrServerStopping) {
			why = errServerStopped
		}
		r.failOpening(l, why)
	}
	if l.err == nil {
		l.hear(e)
	}
}

func (r *Room) mayTryAgain(l *Link) bool {
	return l.err != nil && (r.group() || r.Seat() != r.hubSeat && l.Seat() != r.hubSeat && !l.opened && !errors.Is(l.err, neterror.ErrNoRoute))
}

func (r *Room) failOpening(l *Link, why error) {
	if l.err != nil {
		return
	}
	noRoute := errors.Is(why, neterror.ErrNoRoute)
	if noRoute && !l.Spectator() {
		r.arrive(arrival{err: why})
	}
	switch {
	case r.Passes():
	case l.Seat() == r.hubSeat && !noRoute:
		r.fail(why)
	case r.Seat() == rooms.RefereeSeat && l.Seat() == rooms.HostSeat && !r.locked && !r.group():
		r.fail(errHostGone)
	}
	l.end(why)
}

func (r *Room) loseSeat(why error) {
	for _, l := range slices.Clone(r.live) {
		switch {
		case errors.Is(why, neterror.ErrSeatTaken):
			l.end(why)
		case l.opened:
		case errors.Is(why, neterror.ErrSeatLost) && l.signalled && l.triedLong && l.silence() > attemptWait:
			r.failOpening(l, neterror.ErrNoRoute)
		default:
			r.failOpening(l, why)
		}
	}
	r.serverErr = nil
	r.fail(why)
	r.goOnClosing()
}

// linkEnded is the end of netp2p's runLink.
func (r *Room) linkEnded(l *Link) {
	r.ended = append(r.ended, l.Seat())
	r.live = slices.DeleteFunc(r.live, func(other *Link) bool { return other == l })
	if r.Seat() == rooms.HostSeat && !r.Refereed() && r.Players() > 2 && !r.group() && !l.Spectator() && errors.Is(l.err, neterror.ErrLost) {
		r.held = append(r.held, l)
		r.releaseHeld()
	} else {
		r.release(l)
	}
	if l.Seat() == r.hubSeat && errors.Is(l.err, neterror.ErrLeft) && !r.Passes() {
		r.fail(r.whyLeft())
	}
	r.process.After(0, r.goOnClosing)
}

func (r *Room) releaseHeld() {
	r.held = slices.DeleteFunc(r.held, func(l *Link) bool {
		held := r.locked && r.links[l.Seat()] == l && !l.closing
		if !held {
			r.release(l)
		}
		return !held
	})
}

func (r *Room) release(l *Link) {
	if r.Seat() == r.hubSeat && !r.closing && !errors.Is(l.err, neterror.ErrRestarted) {
		r.client.send(r.client.session.Release(l.peer, !l.opened && errors.Is(l.err, neterror.ErrLeft)))
	}
}
