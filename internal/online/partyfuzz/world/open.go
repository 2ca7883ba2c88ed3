package world

import (
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/netp2p"
)

// Network is a program's runner.Network. It has no pasted codes.
type Network struct {
	*Process
	// Own sets up the server of a host that runs its own.
	Own ServerConfig
}

// Open starts to open a room.
func (n Network) Open(request runner.Request) runner.Room {
	if request.Way == runner.QuickMatch {
		request.Config.Token = ""
		q := &quickMatch{process: n.Process, config: request.Config}
		q.ask()
		return q
	}
	r, c := n.newRoom(request.Config), request.Config
	hello, err := roomOptions(c).HostHello(n.newInstance())
	switch {
	case request.Way == runner.Join:
		invite, badInvite := rooms.ParseInvite(request.Invite)
		hello, err = roomOptions(c).JoinHello(invite.Code, n.newInstance())
		c.Server, err = invite.Server, errors.Join(badInvite, err)
	case request.Way != runner.Host:
		err = neterror.ErrBadConfig
	case c.Server == "" && n.server != nil:
		err = neterror.ErrListen
	case c.Server == "":
		c.Server, r.embedded = n.URL(), n.serve(n.Own, true)
	}
	if err != nil {
		r.openErr, r.closed = err, true
		return r
	}
	r.dial(c.Server, hello, func() { r.opened = true })
	return r
}

func (p *Process) newInstance() string { return rooms.NewCode(p.world) }

func roomOptions(c netp2p.Config) rooms.Options {
	return rooms.Options{
		Game: c.Game, Code: c.Code, Players: c.Players, Group: c.Group, Spectate: c.Spectate, Token: c.Token,
		Refereed: c.Refereed, Public: c.Public, Title: c.Title, HostName: c.HostName, Rules: c.Rules,
	}
}

func (r *Room) dial(url string, hello rooms.Message, seated func()) {
	r.cancelOpen = r.process.dial(url, hello, rooms.DialWait, func(s *socket, welcome rooms.Message, err error) {
		if err != nil {
			r.openErr = err
			r.finishClosing()
			return
		}
		r.seat(url, s, hello, welcome)
		seated()
	})
}

// As in netp2p.
const (
	requeueWait = 30 * time.Second
	partnerWait = 4 * time.Second
)

// quickMatch follows netp2p.QuickMatch. It is one room after another, until one
// has a partner.
type quickMatch struct {
	*Room
	process *Process
	config  netp2p.Config

	queuedAt  time.Time
	lastLost  error
	paired    bool
	err       error
	cancelled bool
}

func (q *quickMatch) Opened() (bool, error) { return q.paired, q.err }

func (q *quickMatch) Close() {
	q.cancelled = true
	q.Room.Close()
}

func (q *quickMatch) ask() {
	if q.cancelled {
		return
	}
	hello, err := roomOptions(q.config).QuickHello(q.process.newInstance())
	q.Room = q.process.newRoom(q.config)
	if err != nil {
		q.err, q.closed = err, true
		return
	}
	q.onClosed = q.askAgain
	q.dial(q.config.Server, hello, q.awaitPartner)
}

func (q *quickMatch) awaitPartner() {
	link := q.links[1-q.Seat()]
	switch {
	case q.cancelled:
	case link != nil && link.err != nil:
		q.decide(errors.Is(link.err, neterror.ErrNoRoute))
	case len(q.arrivals) > 0:
		q.decide(true)
	case q.Room.err != nil, link == nil && q.serverErr != nil, link != nil && !link.signalled && link.silence() > partnerWait:
		q.decide(false)
	default:
		q.process.After(checkEvery/5, q.awaitPartner)
	}
}

func (q *quickMatch) decide(paired bool) {
	q.paired = paired
	if !paired {
		q.lastLost, q.queuedAt = q.serverErr, q.process.world.Now()
		q.Room.Close()
	}
}

func (q *quickMatch) askAgain() {
	switch err := q.openErr; {
	case q.cancelled:
		return
	case err == nil, errors.Is(err, rooms.RefuseRequeue):
	case !errors.Is(err, neterror.ErrUnreachable):
		q.err = err
	case q.process.world.Now().Sub(q.queuedAt) <= requeueWait:
	case errors.Is(q.lastLost, neterror.ErrServerStopping):
		q.err = errServerStopped
	default:
		q.err = err
	}
	if q.err == nil {
		q.process.After(rooms.RedialPause(0), q.ask)
	}
}
