// Package spatial finds things by where they are: a loose quadtree, a uniform
// grid and a flat list, which all give the same answers in the same order.
//
// That order is the point. An index lives outside the game's snapshot, and its
// shape depends on what it has seen, which differs between peers who rolled back
// differently. No answer may depend on that shape: results are sorted, and a
// query for the nearest returns all that tie. Nothing allocates once made.
//
//determinism:check
package spatial

import (
	"cmp"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
)

// Item is something to find. Its id is its index in whatever holds it.
type Item struct {
	Box    fixed.Box
	Layers Layers // none for an id that is not in use
}

// Layers is a set of up to eight kinds of item. A query sees the items that
// share a layer with it.
type Layers uint8

// Found is an item and how far off it is: for Nearest the squared distance in
// Q32.32, and for Ray the part of the path as a fixed.Num.
type Found struct {
	ID       int32
	Distance int64
}

func byDistance(a, b Found) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID))
}

func distanceSq(box fixed.Box, point fixed.Vec) int64 { return box.Nearest(point).Sub(point).LenSq() }

// shortlist holds the k nearest so far, in order, and all that tie with the last.
type shortlist struct {
	found []Found
	k     int
}

// admits reports whether something this far off would be on the list.
func (s *shortlist) admits(distance int64) bool {
	return len(s.found) < s.k || distance <= s.found[s.k-1].Distance
}

func (s *shortlist) offer(id int32, distance int64) {
	if !s.admits(distance) {
		return
	}
	at, _ := slices.BinarySearchFunc(s.found, Found{id, distance}, byDistance)
	s.found = slices.Insert(s.found, at, Found{id, distance})
	for !s.admits(s.found[len(s.found)-1].Distance) {
		s.found = s.found[:len(s.found)-1]
	}
}

// List looks at every item for every query. Only tests query it:
// it says what the answers of the others must be. Each query reuses the
// storage of the slice that it is given.
type List []Item

// Range returns the ids of the items that touch the box, in rising order.
func (l List) Range(box fixed.Box, layers Layers, ids []int32) []int32 {
	ids = ids[:0]
	for id := range l {
		if l[id].Layers&layers != 0 && l[id].Box.Touches(box) {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

// Nearest returns the k items nearest to the point, and any that tie with the
// last of them, by distance and then id. k must be at least 1.
func (l List) Nearest(point fixed.Vec, k int, layers Layers, found []Found) []Found {
	best := shortlist{found[:0], k}
	for id := range l {
		if l[id].Layers&layers != 0 {
			best.offer(int32(id), distanceSq(l[id].Box, point))
		}
	}
	return best.found
}

// Ray returns the items that a point meets along a path, by distance and then id.
func (l List) Ray(from, path fixed.Vec, layers Layers, found []Found) []Found {
	found = found[:0]
	for id := range l {
		if l[id].Layers&layers == 0 {
			continue
		}
		if when := geom.Sweep(fixed.Box{Min: from, Max: from}, path, l[id].Box); when != geom.Never {
			found = append(found, Found{int32(id), int64(when)})
		}
	}
	slices.SortFunc(found, byDistance)
	return found
}
