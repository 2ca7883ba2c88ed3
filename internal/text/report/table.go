package report

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Table lines up rows of cells, which may be painted. Text from a user must
// have been through Paint or Safe.
func Table(indent string, rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-width(cell)+2)
		}
		table.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return table.String()
}

func width(cell string) int { return uniseg.StringWidth(Plain(cell)) }
