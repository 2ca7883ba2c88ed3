package match

import (
	"cmp"
	"io"
	"net/http"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// MaxDelay is the longest input delay that a player may ask for, in frames.
const MaxDelay = 16

// Options is what a player decides before any match. Only Rules must be set.
type Options struct {
	Rules *sim.Rules

	// Name is what the other players see. It may be empty.
	Name string
	// Fighter and Stage are the indexes in Rules on which an online player's
	// cursors start. Only the host's Stage counts, and only if it suits the room.
	Fighter, Stage uint8
	// Bot, if set, takes the local seat online and answers every screen.
	Bot *Bot
	// Delay is the input delay online, in frames. If it is nil the delay is
	// picked from the round trip, and again after each round.
	Delay *int
	// LocalDelay is the input delay of a local match, to try how one feels.
	LocalDelay int
	// Frames, if positive, ends each match for everyone at that frame.
	Frames int
	// Timeout is how long a peer may be silent. Zero means 15 seconds.
	Timeout time.Duration
	// ICEServers and RelayOnly are as in netp2p.Config.
	ICEServers []string
	RelayOnly  bool

	// Spectate makes Join watch, and not play.
	Spectate bool
	// SeatDir, if set, is where a seat is saved in case of a crash. Host and Join
	// take back a seat that they find there for the same room.
	SeatDir string

	// Recordings says where matches are recorded. If it is nil they are not.
	Recordings *Recordings

	// Progress, if set, gets each line of the network log as it is made.
	Progress io.Writer
	// OnResult, if set, is called as each match ends, however it ends.
	OnResult func(Result)

	// Step, if set, stands in for sim.Step. It is how a test plants a desync.
	Step func(*sim.Rules, *sim.State, []sim.Input, *sim.Scratch)
}

func (o *Options) timeout() time.Duration { return cmp.Or(o.Timeout, rollback.DefaultTimeout) }

// Bot says how a seat that no person holds is played.
type Bot struct {
	Seed  uint64
	Level bot.Level
}

// Room says where a host waits for the others. It is stored in a SavedSeat.
type Room struct {
	// Listen is the address of the host's own room server. If it is empty, the
	// usual port is used on every interface.
	Listen string `json:"listen,omitzero"`
	// PublicIP, if set, is the address that the invite gives for that server.
	PublicIP string `json:"public_ip,omitzero"`
	// Web, if set, serves that server's pages.
	Web http.Handler `json:"-"`
	// Note, if set, is logged after the invite of a room on that server.
	Note string `json:"-"`
	// Server, if set, is the URL of someone else's room server, to use instead.
	Server string `json:"server,omitzero"`
	// Referee makes that server the authority for the room's matches.
	Referee bool `json:"referee,omitzero"`
	// Public lists the room on that server, under a Title that may be empty. With
	// a Referee its matches are listed too.
	Public bool   `json:"public,omitzero"`
	Title  string `json:"title,omitzero"`
	// Code names the room. If it is empty, an unguessable one is made.
	Code string `json:"code,omitzero"`
	// Seats is how many people play, with the host. Zero means two.
	Seats  int    `json:"seats,omitzero"`
	Format Format `json:"format,omitzero"`
	// OpenPort calls Party.OpenPort once the room is open.
	OpenPort bool `json:"open_port,omitzero"`
}
