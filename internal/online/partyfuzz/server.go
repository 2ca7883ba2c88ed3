package partyfuzz

import (
	"io"
	"log/slog"
	"time"

	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// grace is serve's --grace.
const grace = 5 * time.Second

// server is a machine that runs backstep serve, with a referee and an archive.
type server struct {
	computer
	rooms    *world.Server
	referee  *netplay.Referee
	refereed int // rooms that are being ticked
}

func (s *scene) newServer() *server {
	sv := new(server)
	sv.computer = s.newComputer(theServer, sv)
	sv.machine.Latency = time.Millisecond
	sv.boot()
	sv.started("")
	return sv
}

func (sv *server) started(Action) {
	s, files := sv.scene, sv.disk.in(sv.process)
	archive := func(string, bool) (string, io.WriteCloser, error) { return files.Create(recorder.Wanted{}) }
	sv.referee = netplay.NewReferee(netplay.Options{
		Options: match.Options{Rules: s.rules, Background: sv.background(), OnResult: sv.refereedMatch},
		Timeout: s.Server.Timeout.duration(),
		Mods:    s.pack(s.rules),
		World:   netplay.World{Random: s.newRandom()},
	}, archive, slog.New(slog.NewTextHandler(sv.log, nil)))
	sv.refereed = 0
	sv.rooms = sv.process.Serve(world.ServerConfig{
		Referee: sv.runRoom, MaxRefereed: s.Server.MaxRefereed, Timeout: s.Server.Timeout.duration(),
		Observe: s.observeSeats, Tamper: s.plant.tamper,
	})
}

func (sv *server) killed() {}

// runRoom is netplay.Referee.Run in virtual time.
func (sv *server) runRoom(opened *world.Room) {
	room := sv.referee.Open(&watchedRoom{Room: opened, scene: sv.scene}, opened.Title(), opened.Public())
	sv.refereed++
	var tick func()
	tick = func() {
		if room.Tick(sv.scene.world.Now()) {
			sv.process.After(match.Frame, tick)
		} else {
			sv.refereed--
		}
	}
	sv.process.After(0, tick)
}

func (sv *server) refereedMatch(result match.Result) {
	sv.scene.note(theServer, "has refereed a match: %s", describeResult(result))
	sv.scene.checkRecording(&sv.computer, result, false)
	sv.scene.checkRefereesResult(result)
}

// stop is what serve does on SIGTERM.
func (sv *server) stop(done func()) {
	began := sv.scene.now()
	var drain func()
	drain = func() {
		sv.referee.Drain(sv.scene.now()-began > grace)
		if sv.refereed > 0 {
			sv.process.After(match.Frame, drain)
			return
		}
		sv.rooms.Close()
		sv.process.After(match.Frame, done)
	}
	sv.process.After(0, func() {
		sv.rooms.Stop()
		drain()
	})
}
