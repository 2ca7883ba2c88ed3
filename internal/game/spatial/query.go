package spatial

import (
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
)

// Range is as List.Range.
func (q *Quadtree) Range(box fixed.Box, layers Layers, ids []int32) []int32 {
	ids = q.within(0, box, layers, ids[:0])
	slices.Sort(ids)
	return ids
}

func (q *Quadtree) within(at int32, box fixed.Box, layers Layers, ids []int32) []int32 {
	n := &q.nodes[at]
	for id := n.first; id != none; id = q.items[id].next {
		if it := &q.items[id]; it.Layers&layers != 0 && it.Box.Touches(box) {
			ids = append(ids, id)
		}
	}
	for i := int32(0); i < 4 && n.children != none; i++ {
		if child := &q.nodes[n.children+i]; child.count > 0 && child.loose.Touches(box) {
			ids = q.within(n.children+i, box, layers, ids)
		}
	}
	return ids
}

// Nearest is as List.Nearest.
func (q *Quadtree) Nearest(point fixed.Vec, k int, layers Layers, found []Found) []Found {
	best := shortlist{found[:0], k}
	q.near(0, point, layers, &best)
	return best.found
}

func (q *Quadtree) near(at int32, point fixed.Vec, layers Layers, best *shortlist) {
	n := &q.nodes[at]
	// The point's own quadrant goes first, as it is likely to rule out the others.
	for i := int32(0); i < 4 && n.children != none; i++ {
		child := n.children + (n.quadrant(point) ^ i)
		if q.nodes[child].count > 0 && best.admits(distanceSq(q.nodes[child].loose, point)) {
			q.near(child, point, layers, best)
		}
	}
	for id := n.first; id != none; id = q.items[id].next {
		if it := &q.items[id]; it.Layers&layers != 0 {
			best.offer(id, distanceSq(it.Box, point))
		}
	}
}

// Ray is as List.Ray.
func (q *Quadtree) Ray(from, path fixed.Vec, layers Layers, found []Found) []Found {
	found = q.along(0, fixed.Box{Min: from, Max: from}, path, layers, found[:0])
	slices.SortFunc(found, byDistance)
	return found
}

func (q *Quadtree) along(at int32, point fixed.Box, path fixed.Vec, layers Layers, found []Found) []Found {
	n := &q.nodes[at]
	for id := n.first; id != none; id = q.items[id].next {
		if it := &q.items[id]; it.Layers&layers != 0 {
			if when := geom.Sweep(point, path, it.Box); when != geom.Never {
				found = append(found, Found{id, int64(when)})
			}
		}
	}
	for i := int32(0); i < 4 && n.children != none; i++ {
		if child := &q.nodes[n.children+i]; child.count > 0 && geom.Sweep(point, path, child.loose) != geom.Never {
			found = q.along(n.children+i, point, path, layers, found)
		}
	}
	return found
}
