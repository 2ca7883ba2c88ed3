package netplay

import (
	"cmp"
	"context"
	"strings"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/netp2p"
)

// This file is the ways into a room. Each returns its party at once, and ending
// its ctx only stops the opening.

// GameName names us to a room server. It has no version: the handshake compares
// those, and can say more about them.
const GameName = "backstep"

// Host opens a room.
func Host(ctx context.Context, options Options, room Room) *Party {
	return open(ctx, options, entry{way: runner.Host, room: &room})
}

// Join enters the room of an invite, as a player typed or pasted it.
func Join(ctx context.Context, options Options, invite string) *Party {
	if tidy, err := rooms.ParseInvite(invite); err == nil {
		invite = tidy.String()
	}
	return open(ctx, options, entry{way: runner.Join, invite: invite})
}

// Rejoin takes back a seat from FindSeat. The party goes from Greeting straight
// to Playing if a match is still under way.
func Rejoin(ctx context.Context, options Options, seat *SavedSeat) *Party {
	options.Spectate, options.Couch = seat.Spectate, seat.Couch.Players()
	if seat.Room != nil {
		return open(ctx, options, entry{way: runner.Host, room: seat.Room, seat: seat})
	}
	return open(ctx, options, entry{way: runner.Join, invite: seat.Invite, seat: seat})
}

// QuickMatch waits on a server for a stranger with our version and content, for a
// duel. The party is Connecting until there is one.
func QuickMatch(ctx context.Context, options Options, server string) *Party {
	return open(ctx, options, entry{way: runner.QuickMatch, server: server})
}

// HostByCode opens a duel with no server. Its Invite is an offer code, and it
// waits for TakeReply.
func HostByCode(ctx context.Context, options Options) *Party {
	return open(ctx, options, entry{way: runner.HostByOffer})
}

// JoinByCode answers an offer code. Its Invite is the reply code.
func JoinByCode(ctx context.Context, options Options, offer string) *Party {
	return open(ctx, options, entry{way: runner.JoinByOffer, invite: offer})
}

// entry is the arguments of any of those.
type entry struct {
	way            runner.Way
	room           *Room
	invite, server string
	seat           *SavedSeat
}

func open(ctx context.Context, options Options, e entry) *Party {
	options.Spectate = options.Spectate && e.way == runner.Join
	if e.way != runner.Host && e.way != runner.Join {
		options.Couch = 1
	}
	options.TakesMods = options.TakesMods && (e.way == runner.Join || e.way == runner.JoinByOffer)
	if e.way != runner.QuickMatch {
		options.MaxPing = 0
	}
	p := &Party{log: runner.NewLog(options.Progress), seats: 2}
	p.game = newGame(options, new(describe(options.Rules)), p)
	o, config := p.game.options, p.game.config()
	config.Private = e.way != runner.Host && e.way != runner.Join
	if e.room != nil {
		p.format, p.seats, config.House = e.room.Format, cmp.Or(e.room.Seats, 2), e.room.House
		if config.House.Group() {
			p.seats = config.House.Seats
		}
	}
	if e.way != runner.Join && e.way != runner.JoinByOffer {
		config.Format = encode(p.format)
	}

	world := o.World
	if world.Network == nil {
		world.Network = runner.Internet(ctx)
	}
	if world.Seats == nil && o.SeatDir != "" {
		world.Seats = runner.SeatsIn[match.Format](o.SeatDir)
	}
	p.runner = runner.New(runner.Config[match.Format]{
		NewParty: func() *party.Party { return party.New(p.game, config) },
		Request: runner.Request{Way: e.way, Invite: e.invite, Config: netp2p.Config{
			Game: GameName, Rules: p.game.tag(), HostName: plaintext.Clean(o.Name, plaintext.MaxPlayerName), Server: e.server,
			Timeout: o.Timeout, ICEServers: o.ICEServers, RelayOnly: o.RelayOnly, Spectate: o.Spectate,
		}},
		Hosted: e.room, Rejoin: e.seat, Lag: o.Lag,
		Network: world.Network, Seats: world.Seats, Background: o.Background, Random: world.Random, Log: p.log,
	})
	if config.Format != nil {
		if err := cmp.Or(config.House.Check(), p.adopt(config.Format)); err != nil {
			p.runner.End(failure.New(failure.BadInput, "", "%w", err))
		}
	}
	if e.room != nil && o.Couch >= p.seats {
		p.runner.End(failure.New(failure.BadInput, "", "%d at this machine leave no seat for a guest, in a room for %d", o.Couch, p.seats))
	}
	return p
}

// Listing is a public room.
type Listing struct {
	netp2p.Listing
	// Compatible says that it has our version, and content that we have or would take.
	Compatible bool
}

// List asks a server for its public rooms. Unlike a party's calls, it blocks.
// Its error is a *failure.Failure.
func List(ctx context.Context, options Options, server string) ([]Listing, error) {
	rooms, err := netp2p.List(ctx, netp2p.Config{Server: server, Game: GameName})
	if err != nil {
		return nil, failure.Of(err)
	}
	listings, ours := make([]Listing, len(rooms)), new(describe(options.Rules)).tag()
	for i, room := range rooms {
		listings[i] = Listing{room, room.Rules == ours || options.TakesMods && strings.HasPrefix(room.Rules, OnlineVersion()+"-")}
	}
	return listings, nil
}
