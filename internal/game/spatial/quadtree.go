package spatial

import "github.com/backstep-game/backstep/fixed"

const (
	// A leaf splits above splitAbove items, and a branch merges at mergeAt. The
	// gap keeps a count that wavers from doing both over and over.
	splitAbove = 16
	mergeAt    = 8
	// maxDepth stops a cluster on one point from splitting for ever.
	maxDepth = 10
	none     = -1
)

// Quadtree is an adaptive loose quadtree. An item is placed by its centre, and
// then stays anchored to its node for as long as it is inside the node's loose
// bounds, which reach half as far again from the centre as the node's own
// square. So most moves change one box and nothing else.
type Quadtree struct {
	items []anchored
	nodes []node // the root, and then blocks of four siblings
	free  int32  // the first unused block, whose first node's children is the next
	moves int    // for a test: times that an item left its node
}

type anchored struct {
	Item
	node, previous, next int32
}

type node struct {
	loose    fixed.Box
	centre   fixed.Vec
	half     fixed.Num
	parent   int32
	children int32 // the first of four, or none
	first    int32 // of its own items
	count    int32 // items in it and below it
	depth    uint8
}

// NewQuadtree returns a tree for ids below capacity, over the square that
// reaches half from the origin. Items outside that are found all the same.
func NewQuadtree(half fixed.Num, capacity int) *Quadtree {
	blocks := capacity/4 + maxDepth
	q := &Quadtree{items: make([]anchored, capacity), nodes: make([]node, 1+4*blocks), free: none}
	q.nodes[0] = node{half: half, parent: none, children: none, first: none}
	for block := range int32(blocks) {
		q.release(1 + 4*block)
	}
	return q
}

// Box returns where an item is.
func (q *Quadtree) Box(id int32) fixed.Box { return q.items[id].Box }

// Put adds or moves an item, or removes it if it has no layers.
func (q *Quadtree) Put(id int32, item Item) {
	it := &q.items[id]
	if it.Layers != 0 {
		if item.Layers != 0 && q.anchors(it.node, item.Box) {
			it.Item = item
			return
		}
		q.moves++
		q.remove(id)
	}
	if it.Item = item; item.Layers != 0 {
		q.insert(id)
	}
}

// anchors reports whether an item can stay in a node. One in a branch goes down
// as soon as it can, or the branches would slowly collect them all.
func (q *Quadtree) anchors(at int32, box fixed.Box) bool {
	n := &q.nodes[at]
	return (at == 0 || holds(n.loose, box)) && (n.children == none || q.childFor(at, box) == none)
}

func holds(outer, inner fixed.Box) bool {
	return outer.Min.X <= inner.Min.X && inner.Max.X <= outer.Max.X && outer.Min.Y <= inner.Min.Y && inner.Max.Y <= outer.Max.Y
}

// childFor returns the child of a branch that takes the box, or none.
func (q *Quadtree) childFor(at int32, box fixed.Box) int32 {
	child := q.nodes[at].children + q.nodes[at].quadrant(box.Centre())
	if !holds(q.nodes[child].loose, box) {
		return none
	}
	return child
}

func (n *node) quadrant(point fixed.Vec) (quadrant int32) {
	if point.X >= n.centre.X {
		quadrant |= 1
	}
	if point.Y >= n.centre.Y {
		quadrant |= 2
	}
	return quadrant
}

func (q *Quadtree) insert(id int32) {
	at := int32(0)
	for q.nodes[at].count++; q.nodes[at].children != none; q.nodes[at].count++ {
		child := q.childFor(at, q.items[id].Box)
		if child == none {
			break
		}
		at = child
	}
	q.link(id, at)
	q.split(at)
}

// split divides a leaf that is crowded. With no nodes left in the pool it stays
// crowded, which is slower and no less right.
func (q *Quadtree) split(at int32) {
	n := &q.nodes[at]
	if n.children != none || n.count <= splitAbove || n.depth == maxDepth || q.free == none {
		return
	}
	n.children, q.free = q.free, q.nodes[q.free].children
	half := n.half / 2
	reach := fixed.Vec{X: half + half/2, Y: half + half/2}
	for i := range int32(4) {
		centre := n.centre.Add(fixed.Vec{X: half * fixed.Num(i&1*2-1), Y: half * fixed.Num(i&2-1)})
		q.nodes[n.children+i] = node{
			loose: fixed.Box{Min: centre.Sub(reach), Max: centre.Add(reach)}, centre: centre, half: half,
			parent: at, children: none, first: none, depth: n.depth + 1,
		}
	}
	for id := n.first; id != none; {
		next := q.items[id].next
		if child := q.childFor(at, q.items[id].Box); child != none {
			q.unlink(id)
			q.link(id, child)
			q.nodes[child].count++
		}
		id = next
	}
	for i := range int32(4) {
		q.split(n.children + i)
	}
}

func (q *Quadtree) remove(id int32) {
	q.unlink(id)
	for at := q.items[id].node; at != none; at = q.nodes[at].parent {
		n := &q.nodes[at]
		if n.count--; n.children != none && n.count <= mergeAt {
			q.merge(at)
		}
	}
}

// merge makes a branch a leaf. Its children are leaves, having no more items than it.
func (q *Quadtree) merge(at int32) {
	n := &q.nodes[at]
	for i := range int32(4) {
		for child := &q.nodes[n.children+i]; child.first != none; {
			id := child.first
			q.unlink(id)
			q.link(id, at)
		}
	}
	q.release(n.children)
	n.children = none
}

func (q *Quadtree) release(block int32) { q.nodes[block].children, q.free = q.free, block }

func (q *Quadtree) link(id, at int32) {
	it, n := &q.items[id], &q.nodes[at]
	it.node, it.previous, it.next = at, none, n.first
	if n.first != none {
		q.items[n.first].previous = id
	}
	n.first = id
}

func (q *Quadtree) unlink(id int32) {
	it := &q.items[id]
	if it.previous == none {
		q.nodes[it.node].first = it.next
	} else {
		q.items[it.previous].next = it.next
	}
	if it.next != none {
		q.items[it.next].previous = it.previous
	}
}
