package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

type joinCommand struct {
	Invite   string      `arg:"" help:"The host's invite: http://HOST:PORT/r/CODE. With --server, the code alone will do."`
	Server   string      `placeholder:"URL" help:"The server of a room that is given by its code. The default is the one that the lobby remembers."`
	Spectate bool        `help:"Watch, and do not play. A spectator may come at any time."`
	Couch    int         `group:"The match:" placeholder:"N" help:"How many people play at this machine, in the arena (default 1)."`
	Mods     bool        `name:"accept-mods" group:"The match:" help:"With --headless, play with the host's fighters and stages if they differ from yours. A window always does."`
	Online   onlineFlags `embed:""`
}

func (c *joinCommand) invite() (rooms.Invite, error) {
	server, unread := knownServer(c.Server)
	invite, err := rooms.ParseInviteOrCode(c.Invite, server)
	if errors.Is(err, rooms.ErrBareCode) {
		err = errors.Join(fmt.Errorf("%w, which --server URL names", err), unread)
	}
	return invite, err
}

func (c *joinCommand) Run(ctx context.Context, env *Env) error {
	invite, err := c.invite()
	if err != nil {
		return err
	}
	if m := c.Online.Match; c.Spectate && (m.Bot != nil || m.Frames > 0 || m.Delay != nil || c.Online.Fighter != "" || c.Couch > 0) {
		return errors.New("a spectator has no use for --bot, --frames, --delay, --fighter or --couch")
	}
	request, err := c.Online.request(launch.Join)
	request.Options.TakesMods = request.Options.TakesMods || c.Mods
	if errors.Is(err, errNoSuch) && c.Mods {
		request.Options.FighterID, err = strings.TrimSpace(c.Online.Fighter), nil
	}
	if err != nil {
		return err
	}
	request.Invite, request.Options.Spectate, request.Options.Couch = invite.String(), c.Spectate, c.Couch
	return c.Online.Match.play(ctx, env, request, func(ctx context.Context, r launch.Request) error {
		return netplay.Join(ctx, r.Options, r.Invite).Run(ctx)
	})
}
