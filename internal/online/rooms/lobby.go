package rooms

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

const (
	maxTextRunes = 40
	maxListings  = 100
	// requeueWait is how long QuickMatch goes on when the server has gone away.
	requeueWait = 30 * time.Second
)

// Listing is a public room. Its texts are one line with no control characters,
// but are a stranger's words: escape them in a page.
type Listing struct {
	// Invite is filled in by List.
	Invite   string `json:"-"`
	Code     string `json:"code"`
	Title    string `json:"title,omitempty"`
	HostName string `json:"host_name,omitempty"`
	Game     string `json:"game,omitempty"`
	Rules    string `json:"rules,omitempty"`
	// Players is the number of players' seats, of which Seated are taken.
	Players    int `json:"players"`
	Seated     int `json:"seated"`
	Spectators int `json:"spectators,omitempty"`
	// Open says that a player can join. Any room can be watched.
	Open     bool      `json:"open,omitempty"`
	Refereed bool      `json:"refereed,omitempty"`
	OpenedAt time.Time `json:"opened_at"`
}

// List returns up to 100 of a game's public rooms: those with a free seat
// first, and then the newest.
func List(ctx context.Context, server, game string) ([]Listing, error) {
	url, err := serverURL(server)
	if err != nil {
		return nil, err
	}
	p, answer, err := door{server: url}.knock(ctx, message{Type: typeList, Version: protocolVersion, Game: game}, dialWait)
	if err != nil {
		return nil, err
	}
	p.close()
	rooms := slices.DeleteFunc(answer.Rooms, func(l Listing) bool {
		// Rules are compared, so they cannot be mended.
		return !codePattern.MatchString(l.Code) || !plaintext.Fits(l.Rules, maxNameBytes)
	})
	for i := range rooms {
		l := &rooms[i]
		l.Invite, l.Title, l.HostName = Invite{Server: url, Code: l.Code}.String(), plaintext.Clean(l.Title, maxTextRunes), plaintext.Clean(l.HostName, maxTextRunes)
	}
	return best(rooms), nil
}

// QuickMatch waits for another player with the same Game and Rules, and returns
// a seat in a private room for the two. Whoever waited longer is its host. It
// waits until ctx ends, and rides out a restart of the server.
func QuickMatch(ctx context.Context, server string, o Options) (*Client, error) {
	url, err := serverURL(server)
	if err != nil {
		return nil, err
	}
	o.Token = ""
	for queuedAt := (time.Time{}); ; {
		c, err := start(ctx, url, "", message{Type: typeQuick, Players: 2}, o)
		if err == nil {
			if c.waitForPeer(ctx) {
				return c, nil
			}
			_ = c.Close()
			queuedAt = time.Now()
		} else if !errors.Is(err, neterror.ErrUnreachable) || time.Since(queuedAt) > requeueWait {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(redialPause):
		}
	}
}

func (c *Client) waitForPeer(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-c.done:
		return false
	case <-c.met:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.peers) > 0
}

func best(rooms []Listing) []Listing {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortFunc(rooms, func(a, b Listing) int {
		return cmp.Or(rank[a.Open]-rank[b.Open], b.OpenedAt.Compare(a.OpenedAt), cmp.Compare(a.Code, b.Code))
	})
	return rooms[:min(len(rooms), maxListings)]
}
