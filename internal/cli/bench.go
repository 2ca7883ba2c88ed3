package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/internal/tools/netbench"
)

type benchCommand struct {
	Net benchNetCommand `cmd:"" help:"Run two peers over several kinds of link in virtual time, beside other libraries' figures."`
}

type benchNetCommand struct {
	Quick    bool          `help:"Run each seed for 20 s in place of 600. The figures are rougher."`
	Workload netbench.Play `default:"buttons" enum:"buttons,analog,duel" help:"What is played: buttons, analog sticks, or a duel of Backstep as it is set online." placeholder:"NAME"`
	Trace    []string      `help:"Use this link trace, in Mahimahi's format. A second is for the way back." placeholder:"FILE" sep:"none"`
	Inputs   string        `help:"Play the duel on people's inputs, and not bots'." placeholder:"FILE"`
}

func (c *benchNetCommand) Run(env *Env) error {
	workload := netbench.Full()
	if c.Quick {
		workload.Length = 20 * time.Second
	}
	paths, err := c.paths()
	if err != nil {
		return err
	}
	if c.Inputs != "" {
		if c.Workload != netbench.Duel {
			return errors.New("--inputs needs --workload duel")
		}
		if workload.Hands, err = readNamed(c.Inputs, netbench.ReadHands); err != nil {
			return err
		}
	}
	fmt.Fprintf(env.Stderr, "Playing %d seeds of %.0f s on each link, in virtual time...\n", workload.Seeds, workload.Length.Seconds())
	rows := workload.Rows(c.Workload, paths)
	switch {
	case env.json:
		return printJSON(env, rows)
	case c.Workload != netbench.Buttons || len(c.Trace) > 0:
		return report.Print(env.Stdout, feelTable(rows))
	}
	return report.Print(env.Stdout, trafficTable(rows)+"\n"+behaviourTable(workload)+benchLegend)
}

func (c *benchNetCommand) paths() ([]netbench.Path, error) {
	if len(c.Trace) == 0 {
		return c.Workload.Paths(), nil
	}
	if len(c.Trace) > 2 {
		return nil, errors.New("give --trace once, or once for each way")
	}
	var traces []lossylink.Trace
	for _, file := range c.Trace {
		trace, err := readNamed(file, lossylink.ReadTrace)
		if err != nil {
			return nil, err
		}
		traces = append(traces, trace)
	}
	return []netbench.Path{netbench.Traced("trace", traces[0], traces[len(traces)-1])}, nil
}

// readNamed puts the file's name before an error in it.
func readNamed[T netbench.Recorded | lossylink.Trace](path string, read func(io.Reader) (T, error)) (T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It is only read.
	content, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

const benchLegend = `
Figures are for one peer. GekkoNet's and those of the Go port of GGPO were recorded
on the same workload, and are not run here: docs/performance.md has the method.
`

func tableHeading(words ...string) [][]string {
	for i, word := range words {
		words[i] = report.Faint.Paint(word)
	}
	return [][]string{words}
}

func trafficTable(rows []netbench.Row) string {
	beside := func(format string, ours, gekkoNet, goPort float64) string {
		return fmt.Sprintf(format, ours) + report.Faint.Paint(fmt.Sprintf(" ("+format+" / "+format+")", gekkoNet, goPort))
	}
	table := tableHeading("link", "packets", "stalled", "resimulated/s", "bytes/s", "packets/s", "wire bytes/s", "freezes/min")
	for _, r := range rows {
		gekkoNet, goPort := netbench.Rivals(r.Profile)
		line := []string{
			r.Profile, "overtake", fmt.Sprintf("%.3f%%", r.StalledPct),
			beside("%.1f", r.ResimPerS, gekkoNet.ResimPerS, goPort.ResimPerS),
			beside("%.0f", r.BytesPerS, gekkoNet.BytesPerS, goPort.BytesPerS),
			beside("%.0f", r.PacketsPerS, gekkoNet.PacketsPerS, goPort.PacketsPerS),
			fmt.Sprintf("%.0f", r.WirePerS), fmt.Sprintf("%.1f", r.FreezesPerMin),
		}
		if r.InOrder {
			line[1], line[3] = "in order", beside("%.1f", r.ResimPerS, gekkoNet.ResimInOrder, goPort.ResimInOrder)
			line[4], line[5] = fmt.Sprintf("%.0f", r.BytesPerS), fmt.Sprintf("%.0f", r.PacketsPerS)
		}
		table = append(table, line)
	}
	return report.Bold.Paint("Steady play") + report.Faint.Paint(" (GekkoNet / Go port)") + "\n" + report.Table("  ", table)
}

// feelTable has no other library's figures, and more of what a player feels.
func feelTable(rows []netbench.Row) string {
	table := tableHeading("link", "freezes/min", "stalled", "time lost", "jumps/min", "resimulated/s", "bytes/s", "packets/s", "wire bytes/s", "too slow")
	for _, r := range rows {
		jumps := "-"
		if r.JumpsPerMin != nil {
			jumps = fmt.Sprintf("%.2f", *r.JumpsPerMin)
		}
		table = append(table, strings.Fields(fmt.Sprintf("%s %.1f %.2f%% %.2f%% %s %.1f %.0f %.0f %.0f %.0f%%",
			r.Profile, r.FreezesPerMin, r.StalledPct, r.TimeLostPct, jumps, r.ResimPerS, r.BytesPerS, r.PacketsPerS, r.WirePerS, r.SlowPct)))
	}
	return report.Bold.Paint("Steady play") + report.Faint.Paint(" (one peer)") + "\n" + report.Table("  ", table)
}

func behaviourTable(w netbench.Workload) string {
	cost, start, slow, outage := w.Cost(), w.Convergence(), w.SlowClock(), w.Recovery()
	table := tableHeading("", "Backstep", "GekkoNet", "Go port")
	for line := range strings.Lines(fmt.Sprintf(`library time a frame, on this machine|%.2f µs||
allocations a frame|%d|58|126
6 frames ahead: time until within 1|%.1f s|4.3 s|8.2 s
  furthest pace from 1|%.1f%%||
  freezes after the first second|%d||
a clock 1%% slow: mean gap in frames|%.2f|0.45|2.2
  difference in rollback depth|%.2f|0.62|2.2
  freezes|%d|0|149
playing again after 2 s out one way|%d ms|220 ms|114 ms
  after 3 s out both ways|%d ms|189 ms|68 ms`,
		cost.Time.Seconds()*1e6, cost.Allocations, start.Median.Seconds(), start.MaxSkewPct, start.LateStalls,
		slow.MeanGap, slow.DepthDifference, slow.Freezes,
		outage.OneWay.Round(time.Millisecond).Milliseconds(), outage.BothWays.Round(time.Millisecond).Milliseconds(),
	)) {
		table = append(table, strings.Split(strings.TrimSuffix(line, "\n"), "|"))
	}
	return report.Bold.Paint("On the continent link") + "\n" + report.Table("  ", table)
}
