// Command chart runs the full network workload and writes the SVGs of
// docs/performance.md into docs/img.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/backstep-game/backstep/internal/tools/netbench"
)

const (
	labelWidth, panelWidth, barRoom = 96, 216, 160
	top, barHeight, groupHeight     = 92, 14, 62

	// opening takes a width, a height and a title, and key two places, a colour between them, and a name.
	opening = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" font-family="sans-serif" font-size="12" fill="#1a1230">
<rect width="%[1]d" height="%[2]d" rx="8" fill="#fffaf0"/>
<text x="16" y="32" font-size="17" font-weight="bold">%[3]s</text>`
	key = `<rect x="%d" y="20" width="14" height="14" fill="%s"/><text x="%d" y="32">%s</text>`
)

var libraries = [3]struct{ name, colour string }{
	{"Backstep", "#ff4f5e"}, {"GekkoNet", "#4b4470"}, {"Go port of GGPO", "#b4aecb"},
}

var panels = [...]struct {
	title, format string
	value         func(netbench.Rival) float64
}{
	{"payload bytes a second", "%.0f", func(r netbench.Rival) float64 { return r.BytesPerS }},
	{"packets a second", "%.0f", func(r netbench.Rival) float64 { return r.PacketsPerS }},
	{"frames resimulated a second", "%.1f", func(r netbench.Rival) float64 { return r.ResimPerS }},
	{"the same, packets in order", "%.1f", func(r netbench.Rival) float64 { return r.ResimInOrder }},
}

// group is one profile's figures, in the order of libraries.
type group struct {
	profile string
	figures [3]netbench.Rival
}

func measure() (groups []group) {
	rows := netbench.Full().Rows(netbench.Buttons, netbench.Buttons.Paths())
	for i := 0; i < len(rows); i += 2 {
		r, g := rows[i], group{profile: rows[i].Profile}
		g.figures[0] = netbench.Rival{ResimPerS: r.ResimPerS, ResimInOrder: rows[i+1].ResimPerS, BytesPerS: r.BytesPerS, PacketsPerS: r.PacketsPerS}
		g.figures[1], g.figures[2] = netbench.Rivals(r.Profile)
		groups = append(groups, g)
	}
	return groups
}

func draw(groups []group) string {
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	width, height := labelWidth+len(panels)*panelWidth, top+len(groups)*groupHeight
	add(opening, width, height, "One peer on five links: shorter is better")
	for i, l := range libraries {
		x := width - 380 + 110*i
		add(key, x, l.colour, x+20, l.name)
	}
	for row, g := range groups {
		add(`<text x="16" y="%d" font-weight="bold">%s</text>`, top+row*groupHeight+2*barHeight, g.profile)
	}
	for column, panel := range panels {
		x, longest := labelWidth+column*panelWidth, 0.0
		for _, g := range groups {
			for _, f := range g.figures {
				longest = max(longest, panel.value(f))
			}
		}
		add(`<text x="%d" y="%d" font-weight="bold">%s</text>`, x, top-16, panel.title)
		add(`<path d="M%d %dV%d" stroke="#b4aecb"/>`, x, top-6, height-10)
		for row, g := range groups {
			for i, f := range g.figures {
				y, length := top+row*groupHeight+i*(barHeight+2), barRoom*panel.value(f)/longest
				add(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/><text x="%.1f" y="%d">`+panel.format+`</text>`,
					x, y, length, barHeight, libraries[i].colour, float64(x+5)+length, y+barHeight-3, panel.value(f))
			}
		}
	}
	add("</svg>")
	return svg.String()
}

func main() {
	for name, svg := range map[string]string{"netcode": draw(measure()), "window": drawWindows()} {
		if err := os.WriteFile("docs/img/"+name+".svg", []byte(svg), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
