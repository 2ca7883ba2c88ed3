package cli

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/version"
)

// versionFlag answers before the rest of the line is checked, as --help does.
type versionFlag bool

type versionResult struct {
	Release string `json:"release"`
	// Version is the date and the commit of the build.
	Version string `json:"version"`
	Sim     int    `json:"sim"`
	// Online is the same for releases that can play each other.
	Online string `json:"online"`
}

func thisVersion() versionResult {
	return versionResult{Release: version.Number, Version: recording.ThisMaker().Build, Sim: sim.Version, Online: netplay.OnlineVersion()}
}

func (v versionResult) String() string {
	return fmt.Sprintf("backstep %s (sim %d, online %s), build %s", v.Release, v.Sim, v.Online, v.Version)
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
