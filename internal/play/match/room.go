package match

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p"
)

// gameName names us to a room server. It has no version: the handshake compares
// those, and can say more about them.
const gameName = "backstep"

// Host opens a room in the background, and returns its party at once. Ending ctx
// only stops the opening.
func Host(ctx context.Context, options Options, room Room) *Party {
	return host(ctx, options, room, options.seatThat(func(s *SavedSeat) bool {
		return s.Room != nil && s.Room.Listen == room.Listen && s.Room.Server == room.Server && strings.EqualFold(s.Room.Code, room.Code)
	}))
}

func host(ctx context.Context, options Options, room Room, saved *SavedSeat) *Party {
	options.Spectate = false
	p := newParty(options, saved)
	p.hosted, p.seats = &room, cmp.Or(room.Seats, 2)
	unfit := p.adopt(room.Format)
	p.hello.Format = room.Format
	p.open(ctx, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		if unfit != nil {
			return nil, neterror.New(netp2p.ErrBadConfig, nil, "%v", unfit)
		}
		config.Listen, config.Server, config.PublicIP = room.Listen, room.Server, room.PublicIP
		config.Code, config.Players, config.Refereed = room.Code, room.Seats, room.Referee
		config.Public, config.Title, config.HostName, config.Rules = room.Public, room.Title, p.hello.Name, p.hello.tag()
		config.Web = room.Web
		if saved != nil {
			again := config
			again.Token, again.Listen = saved.Token, saved.listenAgain()
			if regained, err := netp2p.Host(ctx, again); !errors.Is(err, netp2p.ErrSeatLost) {
				return regained, err
			}
		}
		return netp2p.Host(ctx, config)
	})
	return p
}

// Join is like Host, for the room of an invite as a player typed or pasted it.
func Join(ctx context.Context, options Options, invite string) *Party {
	wanted, err := rooms.ParseInvite(invite)
	if err == nil {
		invite = wanted.String()
	}
	return join(ctx, options, invite, options.seatThat(func(s *SavedSeat) bool {
		return s.Room == nil && s.Invite == invite && !options.Spectate
	}))
}

func join(ctx context.Context, options Options, invite string, saved *SavedSeat) *Party {
	p := newParty(options, saved)
	if options.Spectate {
		p.watch, p.slot = &watch{party: p}, -1
	}
	p.open(ctx, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		if saved != nil {
			again := config
			again.Token = saved.Token
			if regained, err := netp2p.Join(ctx, invite, again); !errors.Is(err, netp2p.ErrSeatLost) {
				return regained, err
			}
		}
		return netp2p.Join(ctx, invite, config)
	})
	return p
}

// door runs the calls that block, so that a party never does.
type door struct {
	ctx     context.Context
	cancel  context.CancelFunc
	opened  chan struct{} // closes once room and err are set
	room    *netp2p.Room
	err     error
	seat    *seatKeeper
	port    chan error // the router's answer
	errands sync.WaitGroup
}

// open calls netp2p.Host or netp2p.Join in the background.
func (p *Party) open(ctx context.Context, open func(context.Context, netp2p.Config) (*netp2p.Room, error)) {
	o := &p.options
	config := netp2p.Config{
		Game: gameName, Timeout: o.timeout(), Log: slog.New(p.log.handler()),
		ICEServers: o.ICEServers, RelayOnly: o.RelayOnly, Spectate: o.Spectate,
	}
	d := &door{opened: make(chan struct{}), seat: keepSeat(o.SeatDir, p.saved), port: make(chan error, 1)}
	d.ctx, d.cancel = context.WithCancel(ctx)
	p.door = d
	go func() {
		defer close(d.opened)
		d.room, d.err = open(d.ctx, config)
	}()
}

func (d *door) openPort() { d.errands.Go(func() { d.port <- d.room.OpenPort(d.ctx) }) }

// poll returns nothing while the room is still being opened.
func (d *door) poll() (*netp2p.Room, error) {
	select {
	case <-d.opened:
		return d.room, d.err
	default:
		return nil, nil
	}
}

// hangUp says goodbye on one link. Closing cannot fail in a way that we could act on.
func (d *door) hangUp(link *netp2p.Link) { d.errands.Go(func() { _ = link.Close() }) }

// close says goodbye on every link. The channel closes when that is done.
func (d *door) close() <-chan struct{} {
	d.cancel()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		d.errands.Go(d.seat.close)
		if <-d.opened; d.room != nil {
			_ = d.room.Close()
		}
		d.errands.Wait()
	}()
	return closed
}

// blame marks an error from a room as the network's, unless it is the player's own doing.
func blame(err error) error {
	if errors.Is(err, netp2p.ErrBadInvite) || errors.Is(err, netp2p.ErrBadConfig) || errors.Is(err, context.Canceled) {
		return err
	}
	return &NetworkError{err}
}
