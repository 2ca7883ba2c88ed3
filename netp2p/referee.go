//go:build !js

package netp2p

import (
	"cmp"
	"log/slog"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/signaling"
)

// RefereeConfig configures Referee. The zero value has the defaults.
type RefereeConfig struct {
	// MaxRooms is the most rooms to referee at once: 32 by default. Hosts who ask
	// for more are refused.
	MaxRooms int
	// Timeout and Log are as in Config.
	Timeout time.Duration
	Log     *slog.Logger
}

// Referee has a server referee the rooms whose hosts set Config.Refereed, as a
// game needs for package rollback's referee mode. It returns at once, and can be
// called once for a server.
//
// For each such room, run is called on a goroutine of its own. It accepts a link
// to every player, the host among them, and to every spectator. They all use the
// server's one UDP port. Accept fails for good when the last player has gone or
// the server closes, and run should then return, which closes the room. Closing
// the server does not wait for that.
func Referee(server *signaling.Server, c RefereeConfig, run func(*Room)) error {
	if server == nil || run == nil {
		return badConfig("a referee needs a server, and a function to run each room")
	}
	if c.MaxRooms < 0 || c.Timeout < 0 {
		return badConfig("a referee's number of rooms and time-out cannot be negative")
	}
	s := rooms.Behind(server)
	udp, err := sockets.From(s.Context()).UDP()
	if err != nil {
		return err
	}
	// The mux ends with the server's port. A second would steal its datagrams, so
	// it is made only if the server takes this referee.
	shared := sync.OnceValue(func() *embedded { return &embedded{mux: newMux(s, udp, sockets.Logger(c.Log))} })
	return s.Referee(cmp.Or(c.MaxRooms, 32), func(client *rooms.Client) {
		r, _ := newRoom(s.Context(), Config{Timeout: c.Timeout, Log: c.Log}) // checked above
		r.client, r.embedded = client, shared()
		run(r.start())
		_ = r.Close()
	})
}
