package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// fuzzBar is a search's progress, which is drawn if standard error is a terminal.
type fuzzBar struct {
	*fuzzSearchCommand
	bar    *progressbar.ProgressBar
	stderr io.Writer
	began  time.Time
}

const wholeBar = 1000

func (c *fuzzSearchCommand) newBar(env *Env) fuzzBar {
	file, ok := env.Stderr.(*os.File)
	return fuzzBar{c, progressbar.NewOptions(wholeBar,
		progressbar.OptionSetWriter(env.Stderr), progressbar.OptionSetVisibility(ok && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
	), env.Stderr, time.Now()}
}

func (b fuzzBar) show(runs int64, ofWhat string, played time.Duration) {
	var done float64
	if b.Runs > 0 {
		done = float64(runs) / float64(b.Runs)
	}
	if b.Time > 0 {
		done = max(done, float64(time.Since(b.began))/float64(b.Time))
	}
	b.bar.Describe(fmt.Sprintf("seed %d: %d %s, %s of play", *b.Seed, runs, ofWhat, played))
	_ = b.bar.Set(min(int(done*wholeBar), wholeBar-1)) // The search matters more than its bar.
}

func (b fuzzBar) finish() { _ = b.bar.Finish() }

func (b fuzzBar) shrinking(check, where string) {
	b.finish()
	fmt.Fprintf(b.stderr, "Seed %d failed the %s check at %s. Shrinking...\n", *b.Seed, check, where)
}
