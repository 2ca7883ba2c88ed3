package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
)

type hostCommand struct {
	Listen    string      `placeholder:"ADDR" xor:"listen" help:"Where guests reach this machine, by TCP and UDP (default :7777)."`
	PublicIP  string      `name:"public-ip" placeholder:"IP" xor:"ip" help:"The address to put in the invite."`
	Addresses bool        `xor:"addresses" help:"Also print the invite at this machine's other addresses: a VPN's, IPv6 and so on."`
	Server    string      `placeholder:"URL" xor:"listen,ip,port,addresses" help:"Open the room on a machine that runs backstep serve, and not on this one."`
	Referee   bool        `help:"With --server, make it the authority: no player can stall the others, see their addresses or claim the win."`
	Public    bool        `help:"With --server, put the room in its list, and with --referee its matches too."`
	Title     string      `placeholder:"TEXT" help:"What the server's lists call the room."`
	Room      string      `placeholder:"CODE" help:"The room's code: 4 to 12 letters or digits. The default cannot be guessed."`
	OpenPort  bool        `xor:"port" help:"Ask the router, by UPnP or NAT-PMP, to forward the port."`
	Players   int         `group:"What is played:" placeholder:"N" help:"How many fight, bots included: 2 (the default), or up to 4 in the arena, where a group's default is 4."`
	Bots      int         `group:"What is played:" placeholder:"N" help:"How many of them are bots. At least two must be people."`
	Couch     int         `group:"What is played:" placeholder:"N" help:"How many people play at this machine, in the arena (default 1)."`
	Format    formatFlags `embed:"" group:"What is played:"`
	Blind     bool        `group:"What is played:" name:"blind-picks" help:"Hide each player's pick from the others until the match begins."`
	Turns     groupFlags  `embed:"" group:"A group:"`
	Online    onlineFlags `embed:""`
}

// groupFlags are for a room whose members take turns.
type groupFlags struct {
	Group    bool   `help:"Open a room for up to 16 people, who take turns to fight and otherwise watch."`
	Rotation string `placeholder:"HOW" help:"Who fights next: winner-stays (the default), loser-stays, round-robin, bracket or double-bracket."`
	WaitFor  int    `placeholder:"N" help:"Begin the first set once N people are in the room (default 2)."`
	Sets     int    `placeholder:"N" help:"Close the room after N sets."`
}

// house returns the rules of the room's sets.
func (c *hostCommand) house() (evening.Rules, error) {
	g, house := c.Turns, evening.Rules{FirstTo: c.Format.FirstTo, Blind: c.Blind}
	switch {
	case !g.Group && g != groupFlags{}:
		return house, errors.New("--rotation, --wait-for and --sets need --group")
	case !g.Group:
		return house, nil
	case c.Bots > 0 || c.Couch > 1:
		return house, errors.New("in a group each seat goes to one member, so it has no --bots or --couch")
	}
	house.Rotation = evening.Rotation(cmp.Or(strings.ToLower(strings.TrimSpace(g.Rotation)), string(evening.WinnerStays)))
	if !slices.Contains(evening.Rotations(), house.Rotation) {
		return house, fmt.Errorf("--rotation: %.40q is not one of %s", g.Rotation, strings.Trim(fmt.Sprint(evening.Rotations()), "[]"))
	}
	house.FirstTo, house.Seats, house.WaitFor, house.Sets = max(house.FirstTo, 1), c.Players, g.WaitFor, g.Sets
	return house, house.Check()
}

func (c *hostCommand) Run(ctx context.Context, env *Env) error {
	request, err := c.Online.request(launch.Host)
	if err != nil {
		return err
	}
	if c.Players == 0 && c.Turns.Group {
		c.Players = int(c.Format.mode(request.Options.Rules).Info().MaxPlayers)
	}
	c.Players = cmp.Or(c.Players, 2)
	house, err := c.house()
	if err != nil {
		return err
	}
	if c.Players-c.Bots < 2 {
		return fmt.Errorf("--bots must be 0 to %d, so that two of the %d players are people", c.Players-2, c.Players)
	}
	if people := c.Players - c.Bots; c.Couch >= people {
		return fmt.Errorf("--couch %d leaves no seat for a guest, since %d people play", c.Couch, people)
	}
	if (c.Referee || c.Public || c.Title != "") && c.Server == "" {
		return errors.New("--referee, --public and --title need --server URL")
	}
	request.Options.Couch = c.Couch
	rules, room := request.Options.Rules, &request.Room
	*room = netplay.Room{Listen: c.Listen, PublicIP: c.PublicIP, Server: c.Server, Code: c.Room, OpenPort: c.OpenPort, Seats: c.Players - c.Bots, House: house}
	room.Referee, room.Public, room.Title, room.ListAddresses = c.Referee, c.Public, c.Title, c.Addresses
	var bots []match.CPU
	for slot := room.Seats; slot < c.Players; slot++ {
		bots = append(bots, match.CPU{Level: bot.Normal, Fighter: uint8(slot % len(rules.Characters))})
	}
	if room.Format, request.Options.Stage, err = c.Format.format(rules, room.Seats, bots); err != nil {
		return err
	}
	return c.Online.Match.play(ctx, env, request, func(ctx context.Context, r launch.Request) error {
		return netplay.Host(ctx, r.Options, r.Room).Run(ctx)
	})
}
