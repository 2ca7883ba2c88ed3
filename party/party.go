package party

import (
	"cmp"
	"context"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/frameloop"
	"github.com/backstep-game/backstep/internal/online/failure"
	core "github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/rollback"
)

// logWait is how long Close waits for the last lines to reach the log.
const logWait = time.Second

// Party is this machine in one room, from the invite through any number of matches
// to the goodbye. Make one with [Host], [Join] or [QuickMatch].
type Party[S any, I comparable] struct {
	game   *contract[S, I]
	runner *runner.Runner[format]
	log    *background.Terminal // may be nil
	clock  frameloop.Accumulator
}

// format is what the host chooses for a room. The seats are all there is to it.
type format struct{}

// Host opens a room. Like Join and QuickMatch it returns at once, and any error,
// even in the config, is that of a party that has [Ended]. Ending ctx gives up on
// a room that is not open yet.
func Host[S any, I comparable](ctx context.Context, game Game[S, I], config Config[S, I]) *Party[S, I] {
	return open(machineFor(ctx, config.SeatDir), game, config, runner.Host, "")
}

// Join enters the room of an invite. With Net.Spectate it only watches, and may come at any time.
func Join[S any, I comparable](ctx context.Context, game Game[S, I], invite string, config Config[S, I]) *Party[S, I] {
	return open(machineFor(ctx, config.SeatDir), game, config, runner.Join, invite)
}

// QuickMatch waits on Net.Server for a stranger with the same Name and Version. The
// room has two seats, and one player at each machine.
func QuickMatch[S any, I comparable](ctx context.Context, game Game[S, I], config Config[S, I]) *Party[S, I] {
	config.Seats, config.MinPlayers, config.Local = 2, 0, 1
	return open(machineFor(ctx, config.SeatDir), game, config, runner.QuickMatch, "")
}

// machineFor returns all that a party touches outside itself.
func machineFor(ctx context.Context, seatDir string) runner.Config[format] {
	machine := runner.Config[format]{Network: runner.Internet(ctx), Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))}
	if seatDir != "" {
		machine.Seats = runner.SeatsIn[format](seatDir)
	}
	return machine
}

func open[S any, I comparable](config runner.Config[format], game Game[S, I], c Config[S, I], way runner.Way, invite string) *Party[S, I] {
	c = c.withDefaults()
	c.Net.Spectate = c.Net.Spectate && way == runner.Join
	p := &Party[S, I]{game: &contract[S, I]{Game: game, config: c, background: config.Background}}
	p.game.self = func() protocol.Person { return p.runner.Party().Self() }
	net := c.Net
	net.Game, net.Rules, net.HostName, net.Token = c.Name, strconv.Itoa(c.Version), c.PlayerName, ""
	room := core.Config{
		Title: c.Name, Versions: protocol.Versions{Protocol: protocol.Version, Rollback: rollback.ProtocolVersion(), Sim: c.Version},
		Format: json.RawMessage("{}"), Seats: c.Seats, MinPlayers: c.MinPlayers, Name: c.PlayerName, Couch: protocol.Couch(c.Local - 1),
		Delay: c.Delay, Window: c.Window, Timeout: net.Timeout, FrameTime: c.FrameTime, Private: way == runner.QuickMatch, Random: config.Random,
	}
	config.NewParty = func() *core.Party { return core.New(p.game, room) }
	config.Request, config.Lag, config.Log = runner.Request{Way: way, Invite: invite, Config: net}, runner.Lag(c.Lag), runner.NewLog(nil)
	if way == runner.Host {
		config.Hosted = &runner.Hosted[format]{
			Listen: net.Listen, PublicIP: net.PublicIP, Web: net.Web, Server: net.Server, Public: net.Public, Title: net.Title, Code: net.Code, Seats: c.Seats,
		}
	}
	if c.Log != nil {
		p.log = background.NewTerminal(config.Background, c.Log)
		config.Log = runner.NewLog(p.log)
	}
	p.runner = runner.New(config)
	if err := c.check(game, way == runner.Host); err != nil {
		p.runner.End(failure.New(failure.BadInput, "", "%w", err))
	}
	return p
}

// run returns the runner. A zero Party gets one that has Ended.
func (p *Party[S, I]) run() *runner.Runner[format] {
	if p.runner == nil {
		*p = *Host[S, I](context.Background(), nil, Config[S, I]{})
	}
	return p.runner
}

// Update acts on what has arrived, and steps the frames that are due. Call it for
// each drawn frame, at any rate, with an input for each local player. It reports
// whether a frame took them: until one does, go on holding a tap.
func (p *Party[S, I]) Update(now time.Time, inputs ...I) (taken bool) {
	run := p.run()
	elapsed := now.Sub(cmp.Or(p.game.now, now))
	p.game.now = now
	run.Poll(now)
	if p.Phase() == Playing {
		clear(p.game.inputs[copy(p.game.inputs[:], inputs):])
		pace := p.game.latest.live.Pace() * float64(time.Second/frameloop.Rate) / float64(p.game.config.FrameTime)
		for range p.clock.Advance(elapsed, pace) {
			taken = run.Tick() || taken
		}
	}
	run.Notices() // The log has had them.
	p.game.report()
	return taken && !p.game.config.Net.Spectate
}

// SetPick chooses for a local player, counted from 0, while [Choosing] and not ready.
// A pick means what the game says, such as a character. It is kept from match to
// match, and a stranger's may be any number.
func (p *Party[S, I]) SetPick(local int, pick uint16) {
	if local >= 0 && local < protocol.MaxCouch {
		p.run().Party().SetPick(local, pick)
	}
}

// SetReady settles this machine's picks while [Choosing], or asks for a rematch once
// [Finished]; or it takes that back. A match starts when all are ready.
func (p *Party[S, I]) SetReady(ready bool) { p.run().Party().SetReady(ready) }

// ChooseAgain goes from [Finished] back to the picks. The others follow when they ask
// for a rematch, as they do if the players have changed.
func (p *Party[S, I]) ChooseAgain() { p.run().Party().BackToSelect() }

// Close leaves the room, and returns when the goodbyes are done, which takes a few
// seconds at most. Call it even if the party has Ended.
func (p *Party[S, I]) Close() {
	run := p.run()
	p.game.leaving = true
	run.End(nil)
	p.game.report()
	runner.Wait(run.Poll, run.Closed)
	if p.log != nil {
		ctx, cancel := context.WithTimeout(context.Background(), logWait)
		defer cancel()
		p.log.Flush(ctx)
	}
}
