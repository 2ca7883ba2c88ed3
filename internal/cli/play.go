package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/server/web"
	"github.com/backstep-game/backstep/internal/text/report"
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

// terminalWait is how long a command that has ended waits for its last progress
// to be read, and an interrupted one for its results.
const terminalWait = 2 * time.Second

// play runs the window, or a headless stand-in for it, and prints the result of
// each match as it ends. A match never waits for the terminal.
func (f *gameFlags) play(ctx context.Context, env *Env, request launch.Request, run launch.Window) error {
	progress, results := background.NewTerminal(nil, env.Stderr), background.NewTerminal(nil, env.Stdout)
	request.Options.Progress, request.Room.Web = progress, web.GuestHandler()
	if !web.Built {
		request.Room.Note = web.Missing
	}
	var unprinted, unrecorded error
	request.Options.OnResult = func(result match.Result) {
		progress.Add(func() { printReports(env, &result) })
		results.Add(func() { unprinted = errors.Join(unprinted, printResult(env, result, describeResult(&result))) })
		if len(result.Parts) > 0 {
			fmt.Fprintf(progress, "Recorded in %s\n", report.Safe(strings.Join(result.Parts, ", ")))
		}
		if result.RecordingErr != nil && f.Record != "" {
			unrecorded = errors.Join(unrecorded, result.RecordingErr)
		} else if result.RecordingErr != nil {
			// Nobody asked for this recording, so losing it is no failure.
			fmt.Fprintf(progress, "Not recorded in full: %v\n", result.RecordingErr)
		}
	}
	err := errors.Join(run(ctx, request), unrecorded)
	results.Flush(ctx)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), terminalWait)
	defer cancel()
	if results.Flush(last) {
		err = errors.Join(err, unprinted)
	}
	progress.Flush(last)
	return err
}

func printReports(env *Env, result *match.Result) {
	if result.Desync != nil {
		_ = report.Print(env.Stderr, result.Desync.Report)
	}
	for _, repair := range result.Repairs {
		_ = report.Print(env.Stderr, repair.Report)
	}
}

func describeResult(r *match.Result) string {
	outcome := "Stopped"
	if len(r.Winners) > 1 {
		outcome = fmt.Sprintf("Players %s win", strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Winners), "[]"), " ", " and "))
	} else if r.Winner != nil && r.Players[*r.Winner-1] != "" && r.Players[*r.Winner-1] != bot.Name {
		outcome = fmt.Sprintf("%s (player %d) wins", report.Safe(r.Players[*r.Winner-1]), *r.Winner)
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
