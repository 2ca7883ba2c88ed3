package cli

import (
	"context"

	"github.com/backstep-game/backstep/internal/launch"
)

type playCommand struct{}

func (c *playCommand) Run(ctx context.Context, env *Env) error {
	return env.open(ctx, launch.Request{Screen: launch.Title})
}
