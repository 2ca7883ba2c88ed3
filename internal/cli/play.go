package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/server/web"
)

type playCommand struct {
	Game gameFlags `embed:""`
}

func (c *playCommand) Run(ctx context.Context, env *Env) error {
	request, err := c.Game.request(launch.Title)
	if err != nil {
		return err
	}
	return c.Game.play(ctx, env, request, env.open)
}

// play runs the window, or a headless stand-in for it, and prints the result of
// each match as it ends.
func (f *gameFlags) play(ctx context.Context, env *Env, request launch.Request, run launch.Window) error {
	var unwritten error
	request.Options.Progress, request.Room.Web = env.Stderr, web.Handler()
	if !web.Built {
		request.Room.Note = web.Missing
	}
	request.Options.OnResult = func(result match.Result) {
		if result.Desync != nil {
			_ = report.Print(env.Stderr, result.Desync.Report)
		}
		for _, repair := range result.Repairs {
			_ = report.Print(env.Stderr, repair.Report)
		}
		unwritten = errors.Join(unwritten, printResult(env, result, describeResult(&result)))
		switch {
		case result.RecordingErr == nil && result.Recording == "":
		case result.RecordingErr == nil:
			fmt.Fprintf(env.Stderr, "Recorded in %s\n", report.Safe(result.Recording))
		case f.Record != "":
			unwritten = errors.Join(unwritten, result.RecordingErr)
		default:
			// Nobody asked for this recording, so losing it is no failure.
			fmt.Fprintf(env.Stderr, "Not recorded: %v\n", result.RecordingErr)
		}
	}
	return errors.Join(run(ctx, request), unwritten)
}

func describeResult(r *match.Result) string {
	outcome := "Stopped"
	if len(r.Winners) > 1 {
		outcome = fmt.Sprintf("Players %s win", strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Winners), "[]"), " ", " and "))
	} else if r.Winner != nil {
		outcome = fmt.Sprintf("Player %d wins", *r.Winner)
	} else if r.Decided {
		outcome = "A draw"
	}
	text := fmt.Sprintf("%s at %s, checksum %s\n", outcome, report.Moment(r.Frames), r.Checksum)
	if r.RTTMillis > 0 {
		text += fmt.Sprintf("Round trip %.0f ms, %s; %d rollbacks, of up to %d frames; %d of %d ticks stalled\n",
			r.RTTMillis, r.Route, r.Rollbacks, r.MaxRollback, r.StalledTicks, r.Ticks)
	}
	if r.WatchURL != "" {
		text += "Watch it again at " + report.Safe(r.WatchURL) + "\n"
	}
	return text
}

// play is gameFlags.play, with headless in the window's place if that was asked for.
func (f *matchFlags) play(ctx context.Context, env *Env, request launch.Request, headless launch.Window) error {
	if f.Headless {
		return f.Game.play(ctx, env, request, headless)
	}
	return f.Game.play(ctx, env, request, env.open)
}
