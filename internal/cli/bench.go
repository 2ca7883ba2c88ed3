package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/internal/tools/netbench"
)

type benchCommand struct {
	Net benchNetCommand `cmd:"" help:"Run two peers over five kinds of link in virtual time, beside other libraries' figures."`
}

type benchNetCommand struct {
	Quick bool `help:"Run each seed for 20 s in place of 600. The figures are rougher."`
}

func (c *benchNetCommand) Run(env *Env) error {
	workload := netbench.Full()
	if c.Quick {
		workload.Length = 20 * time.Second
	}
	fmt.Fprintf(env.Stderr, "Playing %d seeds of %.0f s on each link, in virtual time...\n", workload.Seeds, workload.Length.Seconds())
	rows := workload.Rows()
	if env.json {
		return printJSON(env, rows)
	}
	return report.Print(env.Stdout, trafficTable(rows)+"\n"+behaviourTable(workload)+benchLegend)
}

const benchLegend = `
Figures are for one peer. GekkoNet's and those of the Go port of GGPO were recorded
on the same workload, and are not run here: docs/performance.md has the method.
`

func benchHeading(words ...string) [][]string {
	for i, word := range words {
		words[i] = report.Faint.Paint(word)
	}
	return [][]string{words}
}

func trafficTable(rows []netbench.Row) string {
	beside := func(format string, ours, gekkoNet, goPort float64) string {
		return fmt.Sprintf(format, ours) + report.Faint.Paint(fmt.Sprintf(" ("+format+" / "+format+")", gekkoNet, goPort))
	}
	table := benchHeading("link", "packets", "stalled", "resimulated/s", "bytes/s", "packets/s")
	for _, r := range rows {
		gekkoNet, goPort := netbench.Rivals(r.Profile)
		line := []string{
			r.Profile, "overtake", fmt.Sprintf("%.3f%%", r.StalledPct),
			beside("%.1f", r.ResimPerS, gekkoNet.ResimPerS, goPort.ResimPerS),
			beside("%.0f", r.BytesPerS, gekkoNet.BytesPerS, goPort.BytesPerS),
			beside("%.0f", r.PacketsPerS, gekkoNet.PacketsPerS, goPort.PacketsPerS),
		}
		if r.InOrder {
			line[1], line[3] = "in order", beside("%.1f", r.ResimPerS, gekkoNet.ResimInOrder, goPort.ResimInOrder)
			line[4], line[5] = fmt.Sprintf("%.0f", r.BytesPerS), fmt.Sprintf("%.0f", r.PacketsPerS)
		}
		table = append(table, line)
	}
	return report.Bold.Paint("Steady play") + report.Faint.Paint(" (GekkoNet / Go port)") + "\n" + report.Table("  ", table)
}

func behaviourTable(w netbench.Workload) string {
	cost, start, slow, outage := w.Cost(), w.Convergence(), w.SlowClock(), w.Recovery()
	table := benchHeading("", "Backstep", "GekkoNet", "Go port")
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
		cost.Time.Seconds()*1e6, cost.Allocations, start.Median.Seconds(), start.MaxSkewPct, start.LateFreezes,
		slow.MeanGap, slow.DepthDifference, slow.Freezes,
		outage.OneWay.Round(time.Millisecond).Milliseconds(), outage.BothWays.Round(time.Millisecond).Milliseconds(),
	)) {
		table = append(table, strings.Split(strings.TrimSuffix(line, "\n"), "|"))
	}
	return report.Bold.Paint("On the continent link") + "\n" + report.Table("  ", table)
}
