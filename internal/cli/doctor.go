package cli

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/backstep-game/backstep/internal/online/doctor"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/text/report"
)

type doctorCommand struct {
	Target string `arg:"" optional:"" help:"An invite, or a server's URL. With neither, only this machine is checked and nobody is contacted."`
}

type doctorResult struct {
	versionResult
	System string `json:"system"`
	doctor.Report
}

func (c *doctorCommand) Run(ctx context.Context, env *Env) (err error) {
	var target rooms.Invite
	if c.Target != "" {
		if target, err = doctor.ParseTarget(c.Target); err != nil {
			return err
		}
		fmt.Fprintf(env.Stderr, "Checking %s, which can take half a minute.\n", report.Safe(target.Server))
	}
	result := doctorResult{thisVersion(), runtime.GOOS + "/" + runtime.GOARCH, doctor.Run(ctx, target, netplay.GameName)}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := printResult(env, result, describeChecks(&result)); err != nil {
		return err
	}
	if !result.OK {
		return exitStatus(statusNetwork)
	}
	return nil
}

func describeChecks(r *doctorResult) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s on %s\n", r.versionResult, r.System)
	if r.Server != "" {
		fmt.Fprintf(&text, "To %s\n", report.Safe(r.Server))
	}
	for _, check := range r.Checks {
		mark := "no"
		if check.Works {
			mark = "ok"
		}
		fmt.Fprintf(&text, "  %s  %-9s  %s\n", mark, check.Name, report.Safe(check.Detail))
	}
	return text.String() + r.Advice + "\n"
}
