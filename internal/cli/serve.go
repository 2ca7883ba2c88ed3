//go:build !js

package cli

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/logqueue"
	"github.com/backstep-game/backstep/internal/server/serve"
	"github.com/backstep-game/backstep/internal/server/web"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

type serveCommand struct {
	Listen         string        `default:":7777" placeholder:"ADDR" help:"Where players reach the server, by TCP and UDP (default :7777)."`
	PublicIP       string        `name:"public-ip" placeholder:"IP" help:"The address at which the internet reaches this machine, if it is not its own."`
	NATS           string        `name:"nats" placeholder:"URL" env:"BACKSTEP_NATS" help:"Share rooms and quick match with the other servers on this NATS."`
	TLSCert        string        `name:"tls-cert" placeholder:"FILE" and:"tls" help:"Serve https with this certificate chain."`
	TLSKey         string        `name:"tls-key" placeholder:"FILE" and:"tls" help:"The certificate's key."`
	Proxy          []string      `placeholder:"IP|CIDR" help:"Believe X-Forwarded-For from this reverse proxy."`
	Origin         []string      `placeholder:"HOST" help:"Let pages from this other host connect."`
	TURN           []string      `name:"turn" placeholder:"URL" and:"turn" help:"Send players to these TURN servers, such as turn:HOST:3478, instead of the built-in one."`
	TURNSecret     string        `name:"turn-secret" placeholder:"SECRET" env:"BACKSTEP_TURN_SECRET" and:"turn" help:"Their static-auth-secret."`
	RelayToPrivate bool          `help:"Let the relay send to private, loopback and link-local addresses."`
	MaxRooms       int           `default:"10000" placeholder:"N" help:"The most rooms at once (default 10000)."`
	PerAddress     int           `default:"64" placeholder:"N" help:"The most connections, and relays, for one address (default 64). It may open a quarter as many rooms, and have N/256 of --max-refereed."`
	Grace          time.Duration `default:"30s" placeholder:"TIME" help:"How long a stop waits for relayed and refereed matches (default 30s)."`
	LogLevel       slog.Level    `default:"info" placeholder:"LEVEL" help:"debug, info (the default), warn or error. With --json the log is JSON too."`
	Referee        refereeFlags  `embed:"" group:"Refereed matches:"`
}

// serveResult is printed once the server listens.
type serveResult struct {
	URL string `json:"url"`
}

func (c *serveCommand) Run(ctx context.Context, env *Env) error {
	format := &slog.HandlerOptions{Level: c.LogLevel}
	log := slog.New(slog.NewTextHandler(env.Stderr, format))
	if env.json {
		log = slog.New(slog.NewJSONHandler(env.Stderr, format))
	}
	log, backlog := logqueue.New(log)
	defer backlog.Flush()
	referee, err := c.Referee.prepare(log)
	if err != nil {
		return err
	}
	defer referee.close()
	share := c.PerAddress
	server, err := serve.Start(ctx, serve.Config{
		Listen: c.Listen, NATS: c.NATS, CertFile: c.TLSCert, KeyFile: c.TLSKey, Proxies: c.Proxy,
		Options: signaling.Config{
			PublicIP: c.PublicIP, Origins: c.Origin, TURN: c.TURN, TURNSecret: c.TURNSecret, RelayToPrivate: c.RelayToPrivate,
			Web: referee.pages(), Log: log,
			Limits: signaling.Limits{Rooms: c.MaxRooms, ConnectionsPerAddress: share, RelaysPerAddress: share, RoomsPerAddress: (share + 3) / 4},
		},
	})
	if errors.Is(err, netp2p.ErrListen) || errors.Is(err, netp2p.ErrUnreachable) {
		return failure.Of(err)
	} else if err != nil {
		return err
	}
	if err := referee.start(server.Server, log); err != nil {
		return errors.Join(err, server.Stop(ctx))
	}
	log.Info("listening", "url", server.URL())
	if !web.Built {
		log.Warn(web.Missing)
	}
	if env.json {
		err = printJSON(env, serveResult{server.URL()})
	}
	if err == nil {
		<-ctx.Done()
	}
	log.Info("stopping", "grace", c.Grace.String())
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Grace)
	defer cancel()
	return errors.Join(err, server.Stop(referee.windDown(ctx)))
}
