package signaling

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/plaintext"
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
	Invite string `json:"-"`
	Code   string `json:"code"`
	Title  string `json:"title,omitempty"`
	Host   string `json:"host,omitempty"`
	Game   string `json:"game,omitempty"`
	Rules  string `json:"rules,omitempty"`
	// Players is the number of players' seats, of which Seated are taken.
	Players    int `json:"players"`
	Seated     int `json:"seated"`
	Spectators int `json:"spectators,omitempty"`
	// Open says that a player can join. Any room can be watched.
	Open     bool      `json:"open,omitempty"`
	Refereed bool      `json:"refereed,omitempty"`
	Opened   time.Time `json:"opened"`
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
	rooms := slices.DeleteFunc(answer.Rooms, func(l Listing) bool { return !codePattern.MatchString(l.Code) })
	for i := range rooms {
		l := &rooms[i]
		l.Invite, l.Title, l.Host = Invite{Server: url, Code: l.Code}.String(), plaintext.Clean(l.Title, maxTextRunes), plaintext.Clean(l.Host, maxTextRunes)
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
		} else if !errors.Is(err, ErrUnreachable) || time.Since(queuedAt) > requeueWait {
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
		return cmp.Or(rank[a.Open]-rank[b.Open], b.Opened.Compare(a.Opened), cmp.Compare(a.Code, b.Code))
	})
	return rooms[:min(len(rooms), maxListings)]
}

// listings returns this server's public rooms.
func (s *Server) listings() (rooms []Listing) {
	for r := range s.listed {
		if r.hubLeft || r.seat(r.hub).member == nil {
			continue
		}
		l := r.listing
		l.Seated, l.Spectators = r.held(0, r.players), r.held(MaxPlayers, RefereeSeat)
		l.Open, l.Refereed = !r.locked && l.Seated < r.players, r.hub == RefereeSeat
		rooms = append(rooms, l)
	}
	return rooms
}

func (s *Server) list(m *member, hello message) error {
	if hello.Version != protocolVersion {
		return refuseMismatch
	}
	s.mu.Lock()
	rooms := append(s.listings(), s.cluster.listings()...)
	s.mu.Unlock()
	m.send(message{Type: typeRooms, Rooms: best(slices.DeleteFunc(rooms, func(l Listing) bool { return l.Game != hello.Game }))})
	m.close()
	return nil
}

// publish makes a new room known to the list and the cluster.
func (s *Server) publish(r *room, hello message) {
	r.listing = Listing{
		Code: r.code, Title: plaintext.Clean(hello.Title, maxTextRunes), Host: plaintext.Clean(hello.Name, maxTextRunes), Game: r.game, Rules: hello.Rules,
		Players: r.players, Opened: time.Now().UTC(),
	}
	if hello.Public {
		s.listed[r] = true
	}
	r.unlisten = s.cluster.listenFor(r.code)
}

func (s *Server) withdraw(r *room) {
	delete(s.listed, r)
	s.dequeue(r)
	r.unlisten()
}

func queueOf(hello message) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q%q", hello.Game, hello.Rules)))
}

// pair seats m with whoever waits in its queue, or has it wait. A queue thus
// never holds more than one.
func (s *Server) pair(m *member, hello message) error {
	hello = message{Game: hello.Game, Rules: hello.Rules, Instance: hello.Instance, Players: 2}
	queue := queueOf(hello)
	if r := s.waiting[queue]; r != nil {
		// One who waits cannot shut the queue on everyone else.
		r.locked = false
		return s.seatGuest(m, r, hello)
	}
	r, err := s.openRoom(m, hello, rand.Text())
	if err == nil {
		s.sit(m, r, HostSeat, hello)
		r.queue, s.waiting[queue] = queue, r
		s.cluster.changed()
	}
	return err
}

func (s *Server) dequeue(r *room) {
	if r.queue != "" {
		delete(s.waiting, r.queue)
		r.queue = ""
		s.cluster.changed()
	}
}
