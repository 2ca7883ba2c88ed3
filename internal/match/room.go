package match

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// game names us to a room server. It has no version: the handshake compares
// those, and can say more about them.
const game = "backstep"

// Host opens a room in the background, and returns its party at once. Ending ctx
// only stops the opening.
func Host(ctx context.Context, options Options, room Room) *Party {
	return newParty(ctx, options, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		config.Listen, config.Server, config.PublicIP = room.Listen, room.Server, room.PublicIP
		config.Code, config.Players = room.Code, room.Seats
		config.Web = room.Web
		return netp2p.Host(ctx, config)
	})
}

// Join is like Host, for the room of an invite as a player typed or pasted it.
func Join(ctx context.Context, options Options, invite string) *Party {
	return newParty(ctx, options, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		return netp2p.Join(ctx, invite, config)
	})
}

// opener is netp2p.Host or netp2p.Join.
type opener func(context.Context, netp2p.Config) (*netp2p.Room, error)

// door runs the calls on a room that block, so that a party never does.
type door struct {
	cancel  context.CancelFunc
	opened  chan struct{} // closes once room and err are set
	room    *netp2p.Room
	err     error
	hangups sync.WaitGroup
}

func openDoor(ctx context.Context, options *Options, log *Log, open opener) *door {
	config := netp2p.Config{
		Game: game, Timeout: options.timeout(), Log: slog.New(log.handler()),
		ICEServers: options.ICEServers, RelayOnly: options.RelayOnly,
	}
	d := &door{opened: make(chan struct{})}
	ctx, d.cancel = context.WithCancel(ctx)
	go func() {
		defer close(d.opened)
		d.room, d.err = open(ctx, config)
	}()
	return d
}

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
func (d *door) hangUp(link *netp2p.Link) { d.hangups.Go(func() { _ = link.Close() }) }

// close says goodbye on every link. The channel closes when that is done.
func (d *door) close() <-chan struct{} {
	d.cancel()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if <-d.opened; d.room != nil {
			_ = d.room.Close()
		}
		d.hangups.Wait()
	}()
	return closed
}

// blame marks an error from a room as the network's, unless it is the player's own doing.
func blame(err error) error {
	if errors.Is(err, signaling.ErrBadInvite) || errors.Is(err, signaling.ErrBadOption) || errors.Is(err, context.Canceled) {
		return err
	}
	return &NetworkError{err}
}
