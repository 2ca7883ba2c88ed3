package cli

import (
	"context"

	"github.com/backstep-game/backstep/internal/launch"
	"github.com/backstep-game/backstep/internal/match"
)

type hostCommand struct {
	Listen   string      `placeholder:"ADDR" xor:"listen" help:"Where guests reach this machine, by TCP and UDP (default :7777)."`
	PublicIP string      `name:"public-ip" placeholder:"IP" xor:"ip" help:"The address to put in the invite."`
	Server   string      `placeholder:"URL" xor:"listen,ip" help:"Open the room on this server instead."`
	Room     string      `placeholder:"CODE" help:"The room's code: 4 to 12 letters or digits. The default cannot be guessed."`
	Stage    string      `placeholder:"NAME" help:"The stage to play on."`
	Online   onlineFlags `embed:""`
}

func (c *hostCommand) Run(ctx context.Context, env *Env) error {
	request, err := c.Online.request(launch.Host)
	if err != nil {
		return err
	}
	if request.Options.Stage, err = findStage(request.Options.Rules, c.Stage); err != nil {
		return err
	}
	request.Room = match.Room{Listen: c.Listen, PublicIP: c.PublicIP, Server: c.Server, Code: c.Room}
	return c.Online.Match.play(ctx, env, request, func(ctx context.Context, r launch.Request) error {
		return match.Host(ctx, r.Options, r.Room).RunOne(ctx)
	})
}
