package rules

import (
	"iter"

	"github.com/backstep-game/backstep/fixed"
)

const (
	cellSize      = 60 * fixed.One // more than the largest creature's radius and a torpedo's
	columns, rows = int(Width / cellSize), int(Height / cellSize)
)

// grid finds the creatures near a point. It is made afresh in each step, so it is
// no part of the state. Each cell is a list of indexes plus one, which ends in 0.
type grid struct {
	first [rows][columns]uint16
	next  [PoolSize]uint16
}

func cellOf(p fixed.Vec) (row, column int) {
	return min(max(int(p.Y/cellSize), 0), rows-1), min(max(int(p.X/cellSize), 0), columns-1)
}

func (g *grid) fill(creatures []Creature) {
	for i := range creatures {
		row, column := cellOf(creatures[i].Pos)
		g.next[i], g.first[row][column] = g.first[row][column], uint16(i+1)
	}
}

// around yields the index of each creature in the nine cells about a point.
func (g *grid) around(p fixed.Vec) iter.Seq[int] {
	return func(yield func(int) bool) {
		middleRow, middleColumn := cellOf(p)
		for row := max(middleRow-1, 0); row <= min(middleRow+1, rows-1); row++ {
			for column := max(middleColumn-1, 0); column <= min(middleColumn+1, columns-1); column++ {
				for link := g.first[row][column]; link != 0; link = g.next[link-1] {
					if !yield(int(link - 1)) {
						return
					}
				}
			}
		}
	}
}
