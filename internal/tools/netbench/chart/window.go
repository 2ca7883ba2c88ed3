package main

import (
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/tools/netbench"
)

var windows = []int{8, 12, 16, 24, 32}

var costs = [...]struct {
	title string
	of    func(netbench.Row) float64
}{
	{"freezes a minute", func(r netbench.Row) float64 { return r.FreezesPerMin }},
	{"time lost, %", func(r netbench.Row) float64 { return r.TimeLostPct }},
	{"jumps a minute", func(r netbench.Row) float64 { return *r.JumpsPerMin }},
}

// drawWindows charts what a player sees with each window, without easing and with it.
func drawWindows() string {
	const width, height, floor, room, step = 960, 300, 250, 150, 56
	var (
		svg  strings.Builder
		rows [2][]netbench.Row
	)
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	add(opening, width, height, "A duel on a link with outages, by window in frames: lower is better")
	path, colours := netbench.OutageTrace(), [2]string{libraries[1].colour, libraries[0].colour}
	for i, name := range []string{"steady pace", "eased"} {
		for _, window := range windows {
			rows[i] = append(rows[i], netbench.Full().Tuned(netbench.Tuning{Window: window, Ease: i == 1, Amend: true}, path))
		}
		add(key, width-220+120*i, colours[i], width-200+120*i, name)
	}
	for column, cost := range costs {
		left, most := 20+column*315, 0.0
		for _, row := range append(rows[0], rows[1]...) {
			most = max(most, cost.of(row))
		}
		add(`<text x="%d" y="70" font-weight="bold">%s</text>`, left, cost.title)
		for at, window := range windows {
			x := left + at*step
			add(`<text x="%d" y="%d" text-anchor="middle">%d</text>`, x+24, floor+20, window)
			for i := range rows {
				value := cost.of(rows[i][at])
				tall := room * value / most
				add(`<rect x="%d" y="%.1f" width="23" height="%.1f" fill="%s"/><text x="%d" y="%.1f" font-size="11" text-anchor="middle">%.1f</text>`,
					x+25*i, floor-tall, tall, colours[i], x+25*i+11, floor-tall-4, value)
			}
		}
	}
	add("</svg>")
	return svg.String()
}
