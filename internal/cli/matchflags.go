package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// gameFlags are for every command that can lead to a match.
type gameFlags struct {
	Content string `placeholder:"DIR" help:"Also read the fighter and stage files in this folder, or in a .zip of mods that was kept from a room."`
	Record  string `placeholder:"FILE" help:"Record here, replacing the file, and not in the data folder. Rematches get a number."`
}

// matchFlags are for the commands that start one.
type matchFlags struct {
	Headless bool      `help:"Play with no window: one match, one set, or until a group's room closes."`
	Bot      *uint64   `placeholder:"SEED" help:"Let a bot take the local seat."`
	Frames   int       `placeholder:"N" help:"End the match for everyone at N confirmed frames."`
	Delay    *int      `placeholder:"N" help:"Input delay: 0 to 16 frames. Online, the default suits the round trip."`
	Game     gameFlags `embed:""`
}

// onlineFlags are for host, join and quick.
type onlineFlags struct {
	Fighter   string        `group:"The match:" placeholder:"NAME" help:"The fighter to play, as backstep moves lists them."`
	Name      string        `group:"The match:" placeholder:"TEXT" help:"The name that the others see, cut to 16 letters."`
	Match     matchFlags    `group:"The match:" embed:""`
	Timeout   time.Duration `group:"The connection:" placeholder:"TIME" help:"How long a peer may be silent (default 15s)."`
	STUN      []string      `group:"The connection:" name:"stun" sep:"none" placeholder:"HOST:PORT" help:"Also use this STUN server."`
	TURN      []string      `group:"The connection:" name:"turn" sep:"none" placeholder:"USER:PASSWORD@HOST:PORT" help:"Also use this TURN server."`
	RelayOnly bool          `group:"The connection:" help:"Play only through a TURN server, which hides your address from the others."`
	Lag       time.Duration `group:"For playtesting:" placeholder:"TIME" help:"Add this much to the round trip of each link."`
	Jitter    time.Duration `group:"For playtesting:" placeholder:"TIME" help:"Hold each packet for up to this much longer."`
	Loss      int           `group:"For playtesting:" placeholder:"PERCENT" help:"Lose this share of the packets, in each direction."`
}

// loadForPlay loads a content folder, and does now what would hold up the first
// match: for the largest, packing the rules takes seconds.
func loadForPlay(dir string) (rules *sim.Rules, packed []byte, err error) {
	mods, err := content.ReadMods(dir)
	if err != nil {
		return nil, nil, err
	}
	if rules, err = mods.Rules(); err != nil || dir == "" {
		return rules, mods.Pack(), err
	}
	return rules, mods.Pack(), replay.Prepare(rules)
}

// request checks the flags, before anything is opened, and returns what they ask for.
func (f *gameFlags) request(screen launch.Screen) (launch.Request, error) {
	request := launch.Request{Screen: screen, Content: f.Content}
	var err error
	if request.Options.Rules, request.Options.Mods, err = loadForPlay(f.Content); err != nil {
		return request, err
	}
	request.Options.SeatDir, request.Options.TakesMods = runner.SeatDir(), true
	if f.Record == "" {
		request.Options.Recordings = recorder.In(recorder.DataDir())
	} else {
		request.Options.Recordings, err = recorder.To(f.Record)
	}
	return request, err
}

func (f *matchFlags) request(screen launch.Screen) (launch.Request, error) {
	request, err := f.Game.request(screen)
	request.Options.Frames, request.Options.TakesMods = f.Frames, !f.Headless
	return request, err
}

func (f *onlineFlags) request(screen launch.Screen) (launch.Request, error) {
	request, err := f.Match.request(screen)
	if err != nil {
		return request, err
	}
	o := &request.Options
	o.Name, o.Delay, o.Timeout, o.RelayOnly = f.Name, f.Match.Delay, f.Timeout, f.RelayOnly
	o.Lag = runner.Lag{RoundTrip: f.Lag, Jitter: f.Jitter, Loss: float64(f.Loss) / 100}
	if f.Match.Bot != nil {
		o.Bot = seededBot(*f.Match.Bot)
	}
	for _, server := range f.STUN {
		o.ICEServers = append(o.ICEServers, "stun:"+strings.TrimPrefix(server, "stun:"))
	}
	for _, server := range f.TURN {
		o.ICEServers = append(o.ICEServers, turnURL(server))
	}
	o.Fighter, err = findFighter(o.Rules, f.Fighter)
	return request, err
}

// turnURL adds the scheme to a --turn that was typed without one.
func turnURL(server string) string {
	if scheme, _, _ := strings.Cut(strings.ToLower(server), ":"); scheme == "turn" || scheme == "turns" {
		return server
	}
	return "turn:" + server
}

func seededBot(seed uint64) *match.Bot { return &match.Bot{Seed: seed, Level: bot.Normal} }

func findFighter(rules *sim.Rules, name string) (uint8, error) {
	return find("fighter", name, rules.Characters, func(c *sim.Character) (string, string) { return c.ID, c.Name })
}

func findStage(rules *sim.Rules, name string) (uint8, error) {
	return find("stage", name, rules.Stages, func(s *sim.Stage) (string, string) { return s.ID, s.Name })
}

var errNoSuch = errors.New("there is no")

// find returns the index of the thing with an id or, failing that, a name, in
// any letter case. The default is the first.
func find[Thing any](kind, wanted string, things []Thing, names func(*Thing) (id, name string)) (uint8, error) {
	if wanted = strings.TrimSpace(wanted); wanted == "" {
		return 0, nil
	}
	var ids []string
	named := -1
	for i := range things {
		id, name := names(&things[i])
		if strings.EqualFold(id, wanted) {
			return uint8(i), nil
		}
		if named < 0 && strings.EqualFold(name, wanted) {
			named = i
		}
		ids = append(ids, id)
	}
	if named >= 0 {
		return uint8(named), nil
	}
	return 0, fmt.Errorf("%w %s %q: %s", errNoSuch, kind, wanted, tomlfile.Suggest(strings.ToLower(wanted), ids))
}
