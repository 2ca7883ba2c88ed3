package spatial

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/backstep-game/backstep/fixed"
)

// world is a square of moving boxes, as dense as a full arena: 512 in 1,536 units.
type world struct {
	reach fixed.Num
	items List
	vel   []fixed.Vec
	tree  *Quadtree
	grid  *Grid
	ids   []int32
	found []Found
}

func newWorld(n int) *world {
	random := rand.New(rand.NewPCG(7, 7))
	reach := int32(768 * math.Sqrt(float64(n)/512))
	w := &world{
		reach: fixed.Int(reach), tree: NewQuadtree(fixed.Int(reach), n), grid: NewGrid(n),
		ids: make([]int32, 0, n), found: make([]Found, 0, n),
	}
	for id := range n {
		w.items = append(w.items, Item{square(anywhere(random, reach), fixed.Int(12)), 1 << (id % 4)})
		w.vel = append(w.vel, anywhere(random, 10))
	}
	return w
}

// frame moves everything and then does some jobs.
func (w *world) frame(jobs ...func()) {
	for id := range w.items {
		box, vel := &w.items[id].Box, &w.vel[id]
		if (box.Centre().X + vel.X).Abs() > w.reach {
			vel.X = -vel.X
		}
		if (box.Centre().Y + vel.Y).Abs() > w.reach {
			vel.Y = -vel.Y
		}
		*box = box.Add(*vel)
	}
	for _, job := range jobs {
		job()
	}
}

type ranger interface {
	Range(fixed.Box, Layers, []int32) []int32
}

type querier interface {
	ranger
	Nearest(fixed.Vec, int, Layers, []Found) []Found
	Ray(from, path fixed.Vec, layers Layers, found []Found) []Found
}

// swarm has every item look for those of other owners that it touches.
func (w *world) swarm(index ranger) {
	for _, item := range w.items {
		w.ids = index.Range(item.Box, ^item.Layers, w.ids)
	}
}

// queries has one item in 16 explode, one seek a target and one cast a ray.
func (w *world) queries(index querier) {
	for id := 0; id < len(w.items); id += 16 {
		at, others := w.items[id].Box.Centre(), ^w.items[id].Layers
		w.ids = index.Range(square(at, fixed.Int(150)), others, w.ids)
		w.found = index.Nearest(at, 1, others, w.found)
		w.found = index.Ray(at, w.vel[id].Scale(60, 1), others, w.found)
	}
}

func (w *world) update() {
	for id, item := range w.items {
		w.tree.Put(int32(id), item)
	}
}

func (w *world) byGrid() { w.grid.Build(w.items); w.swarm(w.grid) }
func (w *world) byTree() { w.update(); w.queries(w.tree) }

// gridQuerier answers the other queries from the grid's ranges, for comparison.
type gridQuerier struct {
	*Grid
	ids []int32
	few List
}

func (g *gridQuerier) near(box fixed.Box, layers Layers) List {
	g.ids, g.few = g.Range(box, layers, g.ids), g.few[:0]
	for _, id := range g.ids {
		g.few = append(g.few, g.items[id])
	}
	return g.few
}

func (g *gridQuerier) Nearest(point fixed.Vec, k int, layers Layers, found []Found) []Found {
	for half := fixed.Int(64); ; half *= 2 {
		found = g.near(square(point, half), layers).Nearest(point, k, layers, found)
		if len(found) >= k && found[k-1].Distance <= int64(half)*int64(half) {
			return found
		}
	}
}

func (g *gridQuerier) Ray(from, path fixed.Vec, layers Layers, found []Found) []Found {
	return g.near(square(from, 0).Union(square(from.Add(path), 0)), layers).Ray(from, path, layers, found)
}

// BenchmarkFrame times a frame of each job on each index, upkeep included.
// "both/game" is the pairing that the game uses.
func BenchmarkFrame(b *testing.B) {
	for _, n := range []int{16, 128, 512, 4096, 5120} {
		w := newWorld(n)
		grid := &gridQuerier{Grid: w.grid}
		for _, c := range []struct {
			name string
			job  func()
		}{
			{"swarm/list", func() { w.swarm(w.items) }},
			{"swarm/grid", w.byGrid},
			{"swarm/quadtree", func() { w.update(); w.swarm(w.tree) }},
			{"queries/list", func() { w.queries(w.items) }},
			{"queries/grid", func() { w.grid.Build(w.items); w.queries(grid) }},
			{"queries/quadtree", w.byTree},
			{"both/list", func() { w.swarm(w.items); w.queries(w.items) }},
			{"both/game", func() { w.byGrid(); w.byTree() }},
		} {
			b.Run(fmt.Sprintf("%d/%s", n, c.name), func(b *testing.B) {
				for b.Loop() {
					w.frame(c.job)
				}
			})
		}
	}
}
