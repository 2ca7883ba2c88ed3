package match

import (
	"context"
	"errors"

	"github.com/backstep-game/backstep/netp2p"
)

// The ways to meet, besides an invite.

// Listing is a public room.
type Listing struct {
	netp2p.Listing
	// Compatible says that it has our version and content, and so would let us in.
	Compatible bool
}

// List asks a server for its public rooms. Unlike a party's calls, it blocks.
func List(ctx context.Context, options Options, server string) ([]Listing, error) {
	rooms, err := netp2p.List(ctx, netp2p.Config{Server: server, Game: gameName})
	if err != nil {
		return nil, blame(err)
	}
	ours := newParty(options, nil).hello.tag()
	listings := make([]Listing, len(rooms))
	for i, room := range rooms {
		listings[i] = Listing{room, room.Rules == ours}
	}
	return listings, nil
}

// newDuelParty is for a room that is a duel whoever turns out to be its host.
func newDuelParty(options Options) (p *Party, unfit error) {
	options.Spectate = false
	p = newParty(options, nil)
	p.seats = 2
	return p, p.adopt(Format{})
}

// QuickMatch waits on a server for a stranger with our version and content. The
// party is Connecting until there is one.
func QuickMatch(ctx context.Context, options Options, server string) *Party {
	p, unfit := newDuelParty(options)
	// Nobody has this room's invite, so no other guest would follow one who fails.
	p.unattended = true
	rules := p.hello.tag()
	p.open(ctx, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		if unfit != nil {
			return nil, unfit
		}
		config.Server, config.Rules = server, rules
		return netp2p.QuickMatch(ctx, config)
	})
	return p
}

// HostByCode opens a duel with no server. Its Invite is an offer code, and it
// waits for TakeReply.
func HostByCode(ctx context.Context, options Options) *Party {
	return byCode(ctx, options, netp2p.HostByOffer)
}

// JoinByCode answers an offer code. Its Invite is the reply code.
func JoinByCode(ctx context.Context, options Options, offer string) *Party {
	return byCode(ctx, options, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		return netp2p.JoinByOffer(ctx, offer, config)
	})
}

func byCode(ctx context.Context, options Options, open func(context.Context, netp2p.Config) (*netp2p.Room, error)) *Party {
	options.SeatDir = "" // with no server there is no way back to a seat
	p, unfit := newDuelParty(options)
	p.unattended = true // an offer is good for one link
	p.open(ctx, func(ctx context.Context, config netp2p.Config) (*netp2p.Room, error) {
		if unfit != nil {
			return nil, unfit
		}
		return open(ctx, config)
	})
	return p
}

// TakeReply gives a party from HostByCode its guest's reply code. After an error
// it can be called again.
func (p *Party) TakeReply(reply string) error {
	if p.phase != Waiting {
		return errors.New("the room is not waiting for a reply")
	}
	return p.room.TakeReply(reply)
}
