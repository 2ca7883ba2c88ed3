package netp2p

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p/internal/webrtc"
)

// Config says how to open or join a room. Join ignores the fields that are for
// Host, and Host those for Join, so one Config can serve both. The zero value
// hosts two players on port 7777, or joins as a player.
type Config struct {
	// Game keeps different games apart: a guest's must equal its host's. It is
	// printable text of up to 64 bytes.
	Game string
	// Token, saved from Room.Token, has Host or Join take that seat back after a
	// crash.
	Token string
	// Timeout is how long a peer may be silent before its link ends with ErrLost:
	// 15 s by default.
	Timeout time.Duration
	// ICEServers are used besides those of the room's server. They are written
	// "stun:HOST:PORT" or "turn:USER:PASSWORD@HOST:PORT".
	ICEServers []string
	// RelayOnly sends everything through TURN or the room's WebSocket, so that other
	// players do not learn this machine's address. Whoever runs the server still does.
	RelayOnly bool
	// Log gets a line for each step of connecting, and pion's notes at debug level.
	// It names addresses, but no token or credential. By default nothing is logged.
	// The room never waits for it: lines that it is too slow for are dropped.
	Log *slog.Logger

	// Spectate has Join take one of the room's 32 spectators' seats. A spectator
	// is linked to the host, or the referee, alone.
	Spectate bool

	// Code is the code in Host's invite: 4 to 12 letters or digits, in either
	// case. The default cannot be guessed.
	Code string
	// Players is the number of players in Host's room: 2 (the default) to 4.
	Players int

	// Group has Host open a room for 16 players, in place of Players. Two guests are linked
	// only while both ask for it, with Room.Meet. On a Server with no referee, the
	// room outlives its host: see Room.Hub.
	Group bool
	// Listen is where Host runs a server of its own, if Server is empty: ":7777"
	// by default. Guests must reach that one port number over TCP, and for the best
	// play over UDP too.
	Listen string
	// PublicIP replaces the address in that server's invites.
	PublicIP string
	// Web serves that server's pages, such as a browser build of the game at the
	// invite's URL. By default that URL says in plain text what it is.
	Web http.Handler

	// Server is the URL of a room server, such as "https://example.org", for
	// Host, List and QuickMatch.
	Server string
	// Refereed has Host ask Server to referee the room. Everyone then has one
	// link, to the referee.
	Refereed bool
	// Public has Host put the room in Server's list.
	Public bool
	// Title and HostName are shown in that list. Each is cut to one line of 40
	// printable characters.
	Title, HostName string
	// Rules names the game's version and content, and is limited as Game is.
	// QuickMatch pairs only equal ones, and List shows it. Join does not compare it.
	Rules string
}

func (c Config) timeout() time.Duration { return cmp.Or(c.Timeout, 15*time.Second) }

func (r *Room) options() rooms.Options {
	c := r.config
	return rooms.Options{
		Game: c.Game, Code: c.Code, Players: c.Players, Group: c.Group, Spectate: c.Spectate, Token: c.Token, Log: r.log, Timeout: c.Timeout,
		Refereed: c.Refereed, Public: c.Public, Title: c.Title, HostName: c.HostName, Rules: c.Rules,
	}
}

// check validates what Host and Join share, and returns the ICE servers.
func (c Config) check() ([]rooms.ICEServer, error) {
	if c.Timeout < 0 {
		return nil, badConfig("the time-out, %v, is negative", c.Timeout)
	}
	var servers []rooms.ICEServer
	for _, text := range c.ICEServers {
		server, err := parseICEServer(text)
		if err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	return servers, nil
}

func parseICEServer(text string) (rooms.ICEServer, error) {
	var server rooms.ICEServer
	scheme, address, _ := strings.Cut(strings.TrimSpace(text), ":")
	address = strings.TrimPrefix(address, "//")
	if at := strings.LastIndex(address, "@"); at >= 0 {
		// Usernames often hold a colon (expiry:name), and passwords seldom do.
		if colon := strings.LastIndex(address[:at], ":"); colon >= 0 {
			server.Username, _ = url.PathUnescape(address[:colon])
			server.Password, _ = url.PathUnescape(address[colon+1 : at])
		}
		address = address[at+1:]
	}
	server.URL = strings.ToLower(scheme) + ":" + strings.TrimSuffix(address, "/")
	if err := webrtc.CheckServer(server.URL); err != nil {
		return server, badConfig("the server %q is not like stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT", address)
	}
	if isRelay(server) && (server.Username == "" || server.Password == "") {
		return server, badConfig("the TURN server %q needs a login, as in turn:USER:PASSWORD@HOST:PORT", address)
	}
	return server, nil
}

func isRelay(s rooms.ICEServer) bool { return strings.HasPrefix(s.URL, "turn") }
