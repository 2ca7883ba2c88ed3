package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/game/stats"
	"github.com/backstep-game/backstep/internal/text/report"
)

// This file is the replay commands for players.

type replayStatsCommand struct {
	Files []string `arg:"" name:"file" help:"Replays or checksum logs, folders of them, or - for standard input."`
}

type statsResult struct {
	File string `json:"file"`
	*stats.Match
	Error string `json:"error,omitzero"`
}

func (c *replayStatsCommand) Run(ctx context.Context, env *Env) error {
	unread := func(file, why string) statsResult { return statsResult{File: file, Error: why} }
	return eachReplay(ctx, env, c.Files, unread, func(file string, r *replay.Replay) (int, error) {
		figures := stats.Of(r)
		return statusFine, printResult(env, statsResult{File: file, Match: figures}, report.Bold.Paint(file)+"  "+describeStats(r, figures))
	})
}

func describeStats(r *replay.Replay, m *stats.Match) string {
	row := func(label string, of func(*stats.Player) string) []string {
		cells := []string{label}
		for i := range m.Players {
			cells = append(cells, of(&m.Players[i]))
		}
		return cells
	}
	rows := [][]string{
		row("", func(p *stats.Player) string { return report.Bold.Paint(report.Safe(cmp.Or(p.Name, p.Fighter))) }),
		row("Score", func(p *stats.Player) string { return strconv.Itoa(p.Score) }),
	}
	for _, figure := range stats.Figures() {
		rows = append(rows, row(figure.Label, figure.Of))
	}
	rows = append(rows, row("Health", func(p *stats.Player) string { return sparkline(p.Health) }))
	text := describeLength(r.Recording) + "\n" + report.Faint.Paint(report.Safe(describeMatch(r))) + "\n" + report.Table("  ", rows)
	for _, h := range m.Highlights {
		text += fmt.Sprintf("  %s  %-5s by player %d: %v, frames %d to %d\n", report.Clock(h.From), h.Kind, h.Slot, h.Combo, h.From, h.To)
	}
	return text + "\n"
}

// sparkline draws percentages in 24 characters or fewer.
func sparkline(percents []int) string {
	bars, width := []rune("▁▂▃▄▅▆▇█"), min(len(percents), 24)
	line := make([]rune, width)
	for i := range line {
		line[i] = bars[min(percents[i*(len(percents)-1)/max(width-1, 1)]*len(bars)/100, len(bars)-1)]
	}
	return string(line)
}

type replayClipCommand struct {
	File  string `arg:"" help:"A replay or a checksum log, or - for standard input."`
	New   string `arg:"" help:"The GIF to write. It must be a new file."`
	From  *int   `placeholder:"FRAME" help:"Where to begin. With neither end, the clip is of the last KO or big combo."`
	To    *int   `placeholder:"FRAME" help:"Where to end, at most 30 seconds later. With one end only, it lasts five."`
	Width int    `placeholder:"N" default:"480" help:"The picture's width: 160 to 960 pixels (default 480)."`
}

type clipResult struct {
	writtenResult
	From int `json:"from"`
	To   int `json:"to"`
}

func (c *replayClipCommand) Run(ctx context.Context, env *Env) error {
	if env.Clip == nil {
		return errors.New("this build cannot draw, so it makes no clips")
	}
	if !strings.EqualFold(filepath.Ext(c.New), ".gif") {
		return fmt.Errorf("a clip is a GIF, and %s does not end in .gif", c.New)
	}
	r, err := env.readReplay(c.File)
	if err != nil {
		return err
	}
	from, to, err := c.stretch(r)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if err := writeNew(c.New, func(out io.Writer) error { return env.Clip(ctx, out, r, from, to, c.Width) }); err != nil {
		return err
	}
	return printResult(env, clipResult{writtenResult{c.New}, from, to}, fmt.Sprintf("%s has frames %d to %d.\n", report.Bold.Paint(c.New), from, to))
}

func (c *replayClipCommand) stretch(r *replay.Replay) (from, to int, err error) {
	const usual = 5 * sim.FrameRate
	from, badFrom := frameIn(r.Recording, c.From)
	to, badTo := frameIn(r.Recording, c.To)
	switch highlights := stats.Of(r).Highlights; {
	case c.From != nil && c.To == nil:
		to = from + usual
	case c.From != nil:
	case c.To == nil && len(highlights) > 0:
		from, to = highlights[len(highlights)-1].Stretch()
	default:
		from = to - usual
	}
	return max(from, r.First()), min(to, r.Last()), cmp.Or(badFrom, badTo)
}
