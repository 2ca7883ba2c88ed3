package match

import (
	"errors"
	"regexp"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/netp2p"
)

// In a refereed room each player has one link, to the server. They trade hellos
// as peers do, and the player sends wishes and pings. The referee answers with
// the table, and with a call for each match.

// The routes. Every link in a refereed room has routeReferee.
const (
	routeDirect  = "direct"
	routeRelay   = "relay"
	routeReferee = "referee"
)

func routeOf(link *netp2p.Link) string {
	if link.Relayed() {
		return routeRelay
	}
	return routeDirect
}

// table is all that the referee knows of the players. It is sent whole on each
// change, from when the host has said what the room plays.
type table struct {
	Format   Format                `json:"format"`
	Places   [sim.MaxPlayers]place `json:"places"` // by seat
	Epoch    int                   `json:"epoch"`  // matches begun so far
	Full     bool                  `json:"full"`   // every seat has been taken
	Playing  bool                  `json:"playing"`
	Watchers int                   `json:"watchers"`
}

type place struct {
	Taken bool   `json:"taken"`
	Gone  bool   `json:"gone"` // for good, since the room was full
	Name  string `json:"name"`
	Wish  wish   `json:"wish"`
}

// call is the referee's word that a match begins or, to a game that has started
// again, that it is still going on.
type call struct {
	Epoch int       `json:"epoch"` // counting this match
	Seal  uint16    `json:"seal"`  // the epoch of this player's packets
	Setup sim.Setup `json:"setup"`
	Names []string  `json:"names"`
	// Replay is where the server keeps its recording, below its root, if it does.
	Replay string `json:"replay,omitzero"`
	Again  bool   `json:"again,omitzero"`
}

var replayPath = regexp.MustCompile(`^([\w./-]{1,100})?$`)

func (t *table) clean() error {
	for i := range t.Places {
		t.Places[i].Name = plaintext.Clean(t.Places[i].Name, plaintext.MaxPlayerName)
	}
	if t.Epoch < 0 || t.Epoch > maxEpoch || t.Watchers < 0 {
		return errors.New("a room that is out of range")
	}
	return nil
}

func (c *call) clean() error {
	for i, name := range c.Names {
		c.Names[i] = plaintext.Clean(name, plaintext.MaxPlayerName)
	}
	if len(c.Names) != len(c.Setup.Players) || c.Epoch < 1 || c.Epoch > maxEpoch || !replayPath.MatchString(c.Replay) {
		return errors.New("a match that is out of range")
	}
	return nil
}
