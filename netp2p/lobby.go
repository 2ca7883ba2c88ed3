package netp2p

import (
	"context"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

// Listing is a public room, as it was when List asked. Its texts are one line
// with no control characters, but are a stranger's words: escape them in a page.
type Listing struct {
	// Invite is what to pass to Join.
	Invite string
	// Code, Title, HostName and Rules are from the host's Config.
	Code, Title, HostName, Rules string
	// Players is the number of players' seats, of which Seated are taken.
	Players, Seated int
	// Spectators is the number who are watching.
	Spectators int
	// Open says that a player can join. Any room can be watched.
	Open bool
	// Refereed says that the server referees the room.
	Refereed bool
}

// List returns up to 100 of c.Game's public rooms on c.Server: those with a free
// seat first, and then the newest. It uses no other field of c.
func List(ctx context.Context, c Config) ([]Listing, error) {
	found, err := rooms.List(ctx, c.Server, c.Game)
	var listings []Listing
	for _, l := range found {
		listings = append(listings, Listing{
			Invite: l.Invite, Code: l.Code, Title: l.Title, HostName: l.HostName, Rules: l.Rules,
			Players: l.Players, Seated: l.Seated, Spectators: l.Spectators, Open: l.Open, Refereed: l.Refereed,
		})
	}
	return listings, err
}
