//go:build !js

package netp2p

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/logqueue"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/signaling"
)

// RefereeConfig configures Referee. The zero value has the defaults.
type RefereeConfig struct {
	// MaxRooms is the most matches to referee at once: 32 by default. A room is a
	// match while it is locked or its players' seats are all taken. At the limit,
	// new hosts are refused, and so is a guest who would fill a room.
	//
	// Four times as many rooms, and at least 64, may wait for players meanwhile. The
	// hosts at one IPv4 address or in one IPv6 /48 get a quarter of each number. That
	// share follows signaling.Limits.RoomsPerAddress, and is the whole at 64.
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
// server's one UDP port. Accept fails for good when the last player has gone, the
// host's link does not open in an unlocked room, or the server closes. Then run
// should return, which closes the room. Closing the server does not wait for that.
//
// A panic in run closes that room alone. It is logged with its stack, to c.Log or
// else to slog's default logger.
func Referee(server *signaling.Server, c RefereeConfig, run func(*Room)) error {
	if server == nil || run == nil {
		return badConfig("a referee needs a server, and a function to run each room")
	}
	if c.MaxRooms < 0 || c.Timeout < 0 {
		return badConfig("a referee's number of rooms and time-out cannot be negative")
	}
	ref := &referee{server: server, config: c, run: run}
	return server.Referee(cmp.Or(c.MaxRooms, 32), ref.serve)
}

// referee runs one server's refereed rooms.
type referee struct {
	server *signaling.Server
	config RefereeConfig
	run    func(*Room)

	// All rooms share one mux, which ends with the server's port. It is made for the
	// first room, since one for a referee that the server refused would steal datagrams.
	first sync.Once
	port  *embedded
}

func (ref *referee) serve(ctx context.Context, conn *signaling.Conn) {
	r, _ := newRoom(ctx, Config{Timeout: ref.config.Timeout, Log: ref.config.Log}) // Referee has checked these.
	udp, err := sockets.From(r.values).UDP()
	if err == nil {
		r.client, err = rooms.Referee(ctx, ref.server.URL(), conn, r.log)
	}
	if err != nil {
		r.log.Error("a refereed room could not open", "why", err)
		return
	}
	ref.first.Do(func() { ref.port = &embedded{mux: newMux(ref.server, udp, r.log)} })
	r.embedded = ref.port
	defer func() { _ = r.Close() }()
	defer ref.logPanic()
	ref.run(r.start())
}

// logPanic stops a panic, so that it ends one room and not the server.
func (ref *referee) logPanic() {
	if why := recover(); why != nil {
		log, queue := logqueue.New(cmp.Or(ref.config.Log, slog.Default()))
		log.Error("a refereed room panicked", "why", fmt.Sprint(why), "stack", string(debug.Stack()))
		queue.Flush()
	}
}
