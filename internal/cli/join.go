package cli

import (
	"context"

	"github.com/backstep-game/backstep/internal/launch"
	"github.com/backstep-game/backstep/internal/match"
	"github.com/backstep-game/backstep/signaling"
)

type joinCommand struct {
	Invite string      `arg:"" help:"The host's invite: http://HOST:PORT/r/CODE."`
	Online onlineFlags `embed:""`
}

func (c *joinCommand) Run(ctx context.Context, env *Env) error {
	invite, err := signaling.ParseInvite(c.Invite)
	if err != nil {
		return err
	}
	request, err := c.Online.request(launch.Join)
	if err != nil {
		return err
	}
	request.Invite = invite.String()
	return c.Online.Match.play(ctx, env, request, func(ctx context.Context, r launch.Request) error {
		return match.Join(ctx, r.Options, r.Invite).RunOne(ctx)
	})
}
