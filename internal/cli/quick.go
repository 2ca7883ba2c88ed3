package cli

import (
	"context"
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/online/netplay"
)

type quickCommand struct {
	Server  string        `placeholder:"URL" help:"The machine that runs backstep serve. The default is the one that the lobby remembers."`
	MaxPing time.Duration `placeholder:"TIME" help:"Pass over an opponent whose round trip is longer than this, such as 120ms."`
	Online  onlineFlags   `embed:""`
}

func (c *quickCommand) Run(ctx context.Context, env *Env) error {
	request, err := c.Online.request(launch.Quick)
	if err != nil {
		return err
	}
	server, unread := knownServer(c.Server)
	if server == "" {
		return errors.Join(errors.New("a quick match needs a server, which --server URL names"), unread)
	}
	request.Room.Server, request.Options.MaxPing = server, c.MaxPing
	return c.Online.Match.play(ctx, env, request, func(ctx context.Context, r launch.Request) error {
		return netplay.QuickMatch(ctx, r.Options, r.Room.Server).Run(ctx)
	})
}

// knownServer returns the server that a flag gave, or else the one that the lobby
// remembers, if any. The error says why the settings could not be read.
func knownServer(given string) (server string, unread error) {
	if given != "" {
		return given, nil
	}
	store, unread := settings.Open(settings.Folder())
	return store.Value.Server, unread
}
