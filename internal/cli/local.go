package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

type localCommand struct {
	Player  []string    `placeholder:"WHO" help:"Who plays the next slot: keys, keys2, pad or bot:SEED (default keys and keys2)."`
	Fighter []string    `placeholder:"NAME" help:"The next slot's fighter. The last one given goes for the rest too."`
	Format  formatFlags `embed:"" group:"What is played:"`
	Match   matchFlags  `embed:"" group:"The match:"`
}

func (c *localCommand) Run(ctx context.Context, env *Env) error {
	request, err := c.Match.request(launch.Local)
	if err != nil {
		return err
	}
	if request.Players, err = c.players(); err != nil {
		return err
	}
	request.Room.House.FirstTo = c.Format.FirstTo
	if request.Room.Format, request.Setup, err = c.setup(request.Options.Rules, len(request.Players)); err != nil {
		return err
	}
	if c.Match.Delay != nil {
		request.Options.LocalDelay = *c.Match.Delay
	}
	return c.Match.play(ctx, env, request, playFlatOut)
}

// playFlatOut plays a match between bots, or a set, in which each match has the next seeds.
func playFlatOut(ctx context.Context, r launch.Request) error {
	set := evening.Set{Names: make([]string, len(r.Players)), FirstTo: r.Room.House.FirstTo}
	for {
		var bots []*match.Bot
		for _, player := range r.Players {
			bots = append(bots, &match.Bot{Seed: player.Bot.Seed + uint64(set.Played), Level: player.Bot.Level})
		}
		r.Setup.Seed = uint32(set.Played)
		r.Room.Format.Deal(r.Options.Rules, &r.Setup)
		m, err := match.NewLocal(r.Options.Options, r.Setup, bots)
		if err != nil {
			return err
		}
		if err := m.RunFlatOut(ctx); err != nil || set.FirstTo == 0 {
			return err
		}
		set.Score(evening.Sides(m.Leaders()))
		if set.Over() {
			fmt.Fprintf(r.Options.Progress, "The set ends %s\n", &set)
			return nil
		}
	}
}

func (c *localCommand) players() ([]launch.Player, error) {
	names := c.Player
	if len(names) == 0 {
		names = []string{"keys", "keys2"}
	}
	var players []launch.Player
	for _, name := range names {
		player, err := parsePlayer(name)
		if err != nil {
			return nil, err
		}
		if player.Bot == nil && player.Device != launch.Pad && slices.Contains(players, player) {
			return nil, fmt.Errorf("two players cannot share %q: one keyboard is keys and keys2", name)
		}
		players = append(players, player)
	}
	isPerson := func(p launch.Player) bool { return p.Bot == nil }
	if c.Match.Bot != nil {
		first := slices.IndexFunc(players, isPerson)
		if first < 0 {
			return nil, errors.New("--bot has no seat to take: each --player is a bot already")
		}
		players[first] = launch.Player{Bot: seededBot(*c.Match.Bot)}
	}
	if c.Match.Headless && slices.ContainsFunc(players, isPerson) {
		return nil, errors.New("with --headless there are no keys or pads, so give each seat --player bot:SEED")
	}
	return players, nil
}

func parsePlayer(who string) (launch.Player, error) {
	word := strings.ToLower(strings.TrimSpace(who))
	switch word {
	case "keys":
		return launch.Player{Device: launch.Keys}, nil
	case "keys2":
		return launch.Player{Device: launch.Keys2}, nil
	case "pad":
		return launch.Player{Device: launch.Pad}, nil
	}
	digits, isBot := strings.CutPrefix(word, "bot:")
	seed, err := strconv.ParseUint(digits, 10, 64)
	if !isBot || err != nil {
		return launch.Player{}, fmt.Errorf("--player takes keys, keys2, pad or bot:SEED with a whole number, not %q", who)
	}
	return launch.Player{Bot: seededBot(seed)}, nil
}

// setup leaves the seed at 0, so that the same bots always play the same match.
func (c *localCommand) setup(rules *sim.Rules, players int) (format match.Format, setup sim.Setup, err error) {
	if len(c.Fighter) > players {
		return format, setup, fmt.Errorf("--fighter was given %d times for %d players", len(c.Fighter), players)
	}
	fighters := make([]uint8, players)
	for slot, name := range c.Fighter {
		fighter, err := findFighter(rules, name)
		if err != nil {
			return format, setup, err
		}
		for rest := slot; rest < players; rest++ {
			fighters[rest] = fighter
		}
	}
	format, stage, err := c.Format.format(rules, players, nil)
	return format, format.Setup(stage, fighters), err
}
