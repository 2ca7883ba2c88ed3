package cli

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/recording"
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
	return versionResult{Version: recording.ThisMaker().Build, Sim: sim.Version, Online: netplay.OnlineVersion()}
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
