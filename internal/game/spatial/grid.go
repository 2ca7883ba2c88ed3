package spatial

import (
	"slices"

	"github.com/backstep-game/backstep/fixed"
)

// cellShift makes a cell 64 units square.
const cellShift = 16 + 6

// Grid is a uniform grid that is built anew each time. For a swarm of small fast
// things that is cheaper than keeping a tree up to date. It wraps around, so it
// covers any area with a fixed number of cells.
type Grid struct {
	items List
	side  int32 // cells along each axis: a power of two
	cells []cell
	next  []int32 // by id: the next item in its cell
	large int32   // the first of the items that are larger than a cell
}

type cell struct {
	first  int32
	layers Layers // of all its items; with none, first means nothing
}

// NewGrid returns a grid for ids below capacity.
func NewGrid(capacity int) *Grid {
	side := int32(4)
	for int(side*side) < 2*capacity {
		side *= 2
	}
	return &Grid{side: side, cells: make([]cell, side*side), next: make([]int32, capacity)}
}

// Build indexes the items, which must not change until the next Build. Each is
// filed once, under the cell of its lower left corner.
func (g *Grid) Build(items List) {
	g.items, g.large = items, none
	clear(g.cells)
	for id := range int32(len(items)) {
		item := &items[id]
		size := item.Box.Max.Sub(item.Box.Min)
		switch {
		case item.Layers == 0:
		case max(size.X, size.Y) > 1<<cellShift:
			g.next[id], g.large = g.large, id
		default:
			c := g.cell(int32(item.Box.Min.X>>cellShift), int32(item.Box.Min.Y>>cellShift))
			if g.next[id] = c.first; c.layers == 0 {
				g.next[id] = none
			}
			c.first, c.layers = id, c.layers|item.Layers
		}
	}
}

func (g *Grid) cell(x, y int32) *cell { return &g.cells[y&(g.side-1)*g.side+x&(g.side-1)] }

// Range is as List.Range.
func (g *Grid) Range(box fixed.Box, layers Layers, ids []int32) []int32 {
	ids = g.gather(g.large, box, layers, ids[:0])
	// An item can reach into the box from one cell to the left or below.
	left, bottom := int32(box.Min.X>>cellShift)-1, int32(box.Min.Y>>cellShift)-1
	right, top := min(int32(box.Max.X>>cellShift), left+g.side-1), min(int32(box.Max.Y>>cellShift), bottom+g.side-1)
	for y := bottom; y <= top; y++ {
		for x := left; x <= right; x++ {
			if c := g.cell(x, y); c.layers&layers != 0 {
				ids = g.gather(c.first, box, layers, ids)
			}
		}
	}
	if len(ids) > 1 {
		slices.Sort(ids)
	}
	return ids
}

func (g *Grid) gather(id int32, box fixed.Box, layers Layers, ids []int32) []int32 {
	for ; id != none; id = g.next[id] {
		if item := &g.items[id]; item.Layers&layers != 0 && item.Box.Touches(box) {
			ids = append(ids, id)
		}
	}
	return ids
}
