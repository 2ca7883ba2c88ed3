package rooms

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/text/plaintext"
)

const (
	// MaxTextRunes is the length of a room's title and of its host's name.
	MaxTextRunes = 40
	// MaxListings is the length of the public list.
	MaxListings = 100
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
	url, err := ServerURL(server)
	if err != nil {
		return nil, err
	}
	conn, answer, err := dialer{server: url}.connect(ctx, Message{Type: TypeList, Version: Version, Game: game}, DialWait)
	if err != nil {
		return nil, err
	}
	_ = conn.Close()
	rooms := slices.DeleteFunc(answer.Rooms, func(l Listing) bool {
		// Rules are compared, so they cannot be mended.
		return !ValidCode(l.Code) || !plaintext.Fits(l.Rules, maxNameBytes)
	})
	for i := range rooms {
		l := &rooms[i]
		l.Invite, l.Title, l.HostName = Invite{Server: url, Code: l.Code}.String(), plaintext.Clean(l.Title, MaxTextRunes), plaintext.Clean(l.HostName, MaxTextRunes)
	}
	return Best(rooms), nil
}

// Queue asks once for another player with the same Game and Rules, and returns a
// seat in a private room for the two. Whoever waited longer is its host, and
// waits for a PeerPresent. A queue keeps no place for a client that has lost the
// server, so after any other event first, the caller closes it and asks again.
func Queue(ctx context.Context, server string, o Options) (*Client, error) {
	url, err := ServerURL(server)
	if err != nil {
		return nil, err
	}
	hello, err := o.QuickHello(rand.Text())
	if err != nil {
		return nil, err
	}
	return dialer{server: url}.start(ctx, hello, o)
}

// Best sorts rooms as List does, and returns the first MaxListings.
func Best(rooms []Listing) []Listing {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortFunc(rooms, func(a, b Listing) int {
		return cmp.Or(rank[a.Open]-rank[b.Open], b.OpenedAt.Compare(a.OpenedAt), cmp.Compare(a.Code, b.Code))
	})
	return rooms[:min(len(rooms), MaxListings)]
}
