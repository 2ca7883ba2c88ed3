//go:build !js

package cli

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/server/archive"
	"github.com/backstep-game/backstep/internal/server/web"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// refereeFlags are the part of serve that is about refereed matches.
type refereeFlags struct {
	MaxRefereed int    `default:"32" placeholder:"N" help:"The most refereed matches at once (default 32), not counting rooms that wait for players. With 0 the server referees none."`
	Data        string `placeholder:"DIR" help:"Keep each refereed match's replay and result here, and list the public ones at /matches."`
	DataLimit   int    `default:"1024" placeholder:"MIB" help:"The most that they may take, in MiB (default 1024). The oldest make way."`
	Content     string `placeholder:"DIR" help:"Also referee by the fighter and stage files in this folder. Players need the same."`
}

// refereeing is what a server needs to referee.
type refereeing struct {
	rooms   int
	referee *netplay.Referee
	archive *archive.Archive // nil without --data
}

// prepare does all that can fail before the server listens.
func (f *refereeFlags) prepare(log *slog.Logger) (r refereeing, err error) {
	r.rooms = f.MaxRefereed
	rules, mods, err := loadForPlay(f.Content)
	if err != nil {
		return r, err
	}
	var record netplay.Archive
	if f.Data != "" {
		if r.archive, err = archive.Open(f.Data, int64(f.DataLimit)<<20); err != nil {
			return r, err
		}
		record = r.archive.Record
	}
	r.referee = netplay.NewReferee(netplay.Options{Options: match.Options{Rules: rules}, Mods: mods}, record, log)
	return r, nil
}

// pages is the browser game and the recent matches.
func (r refereeing) pages() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", web.Handler())
	r.archive.Mount(mux)
	return mux
}

func (r refereeing) start(server *signaling.Server, log *slog.Logger) error {
	if r.rooms == 0 {
		return nil
	}
	return netp2p.Referee(server, netp2p.RefereeConfig{MaxRooms: r.rooms, Log: log}, r.referee.Run)
}

// windDown lets matches play on until ctx ends. The context that it returns ends
// a little later, when their players have had the referee's goodbye.
func (r refereeing) windDown(ctx context.Context) context.Context {
	told, done := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer done()
		r.referee.Stop(ctx)
		<-ctx.Done()
	}()
	return told
}

func (r refereeing) close() {
	if r.archive != nil {
		_ = r.archive.Close() // the lock ends with the process anyway
	}
}
