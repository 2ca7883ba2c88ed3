package cli

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
)

// versionFlag answers before the rest of the line is checked, as --help does.
type versionFlag bool

type versionResult struct {
	Version string `json:"version"`
	Sim     int    `json:"sim"`
	// Online is the same for releases that can play each other.
	Online string `json:"online"`
}

func thisVersion() versionResult {
	v := versionResult{Version: "(devel)", Sim: sim.Version, Online: netplay.OnlineVersion()}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		v.Version = build.Main.Version
	}
	return v
}

func (v versionResult) String() string {
	return fmt.Sprintf("backstep %s (sim %d, online %s)", v.Version, v.Sim, v.Online)
}

func (versionFlag) BeforeReset(ctx *kong.Context, env *Env) error {
	v := thisVersion()
	env.json = slices.ContainsFunc(ctx.Flags(), func(f *kong.Flag) bool { return f.Name == "json" && ctx.FlagValue(f) == true })
	if err := printResult(env, v, v.String()+"\n"); err != nil {
		return err
	}
	ctx.Exit(statusFine)
	return nil
}
