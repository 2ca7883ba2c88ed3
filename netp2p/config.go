// Package netp2p connects the players of a game over WebRTC data channels:
// pion's natively, and the browser's own under wasm.
//
// One player calls Host and shares the Room's invite, and the others pass it
// to Join. Each then accepts a Link to every other player. A Link carries
// packets, which may be lost or overtaken, and reliable messages. It reconnects
// by itself, and no send or receive makes a game loop wait.
//
// The package knows nothing of any game. Every error's text is a sentence for a
// player; the kinds are this package's Err values and package signaling's.
package netp2p

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/pion/stun/v4"

	"github.com/backstep-game/backstep/internal/netfault"
	"github.com/backstep-game/backstep/signaling"
)

// Why a Link or a Room ended, or a send failed, for errors.Is.
var (
	ErrLeft      = errors.New("the other player left")
	ErrLost      = errors.New("the connection to the other player was lost")
	ErrNoRoute   = errors.New("no connection to the other player could be made, probably because a router or firewall blocks UDP")
	ErrRestarted = errors.New("the other player's game started again")
	ErrFlooded   = errors.New("the other player's game sent more than could be read")
	ErrTooLarge  = errors.New("the message is too large to send")
	ErrBacklog   = errors.New("too much is still waiting to be sent")
	ErrNoGateway = errors.New("the router did not open the port, so forward it by hand or play through a server")
	ErrClosed    = signaling.ErrClosed
)

// Config configures Host and Join. The zero value hosts two players on port
// 7777, or joins as a player.
type Config struct {
	// Game keeps different games apart: a guest's must equal its host's.
	Game string
	// Token, saved from Room.Token, takes that seat back after a crash.
	Token string
	// Timeout is how long a peer may be silent before its link ends: 15 s by
	// default.
	Timeout time.Duration
	// Log gets a line for each step of connecting, and pion's notes at debug
	// level. It names addresses, but no token or credential.
	Log *slog.Logger

	// Listen is where Host runs its own server: ":7777" by default. Guests need
	// to reach that one port number, over TCP and UDP.
	Listen string
	// PublicIP replaces the address in that server's invites.
	PublicIP string
	// Web serves that server's pages, the one at the invite's URL among them.
	Web http.Handler
	// Server is the URL of a server on which Host opens the room instead.
	Server string
	// Code is the room's code: 4 to 12 letters or digits. The default cannot be
	// guessed.
	Code string
	// Players is the number of players in the room: 2 (the default) to 4.
	Players int

	// Referee has the Server referee the room: everyone links to it alone.
	Referee bool
	// Public puts the room in the Server's list (signaling.List), under Title and
	// with the host's Name. Each is cut to 40 characters of plain text.
	Public      bool
	Title, Name string
	// Rules names the game's version and content, in up to 64 bytes. QuickMatch
	// pairs only equal ones, and the list shows it.
	Rules string

	// Spectate joins as a spectator, who is linked to the host alone.
	Spectate bool

	// ICEServers are used besides the room's own. They are written
	// "stun:HOST:PORT" or "turn:USER:PASSWORD@HOST:PORT".
	ICEServers []string
	// RelayOnly sends everything through TURN, so that other players do not
	// learn this machine's address. Whoever runs the server still does.
	RelayOnly bool
}

func (c Config) timeout() time.Duration { return cmp.Or(c.Timeout, 15*time.Second) }

func (c Config) options() signaling.Options {
	return signaling.Options{
		Game: c.Game, Code: c.Code, Players: c.Players, Spectate: c.Spectate, Token: c.Token, Log: c.Log,
		Referee: c.Referee, Public: c.Public, Title: c.Title, Name: c.Name, Rules: c.Rules,
	}
}

func badOption(format string, args ...any) error {
	return netfault.New(signaling.ErrBadOption, nil, format, args...)
}

// check validates what Host and Join share, and returns the ICE servers.
func (c Config) check() ([]signaling.ICEServer, error) {
	if c.Timeout < 0 {
		return nil, badOption("the time-out, %v, is negative", c.Timeout)
	}
	var servers []signaling.ICEServer
	for _, text := range c.ICEServers {
		server, err := parseICEServer(text)
		if err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	return servers, nil
}

func parseICEServer(text string) (signaling.ICEServer, error) {
	var server signaling.ICEServer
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
	if _, err := stun.ParseURI(server.URL); err != nil {
		return server, badOption("the server %q is not like stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT", address)
	}
	if isRelay(server) && (server.Username == "" || server.Password == "") {
		return server, badOption("the TURN server %q needs a login, as in turn:USER:PASSWORD@HOST:PORT", address)
	}
	return server, nil
}

func isRelay(s signaling.ICEServer) bool { return strings.HasPrefix(s.URL, "turn") }
