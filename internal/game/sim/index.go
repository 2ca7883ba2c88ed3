package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/spatial"
)

// An entity's id is its slot times PoolSize plus its index. Fighters come after.
const (
	firstFighterID = MaxPlayers * PoolSize
	idCount        = firstFighterID + MaxPlayers
)

// index is the broad phase of a mode with Weapons. Fighters and explosives, which are few and
// slow, are in a quadtree that serves blasts, homing and rays. Clashes among
// swarms of fast shots go through a grid. An item's layer is its owner's slot.
type index struct {
	tree   *spatial.Quadtree
	inTree [MaxPlayers]uint8 // no entity at or past this index is in it
	grid   *spatial.Grid
	swarm  [firstFighterID]spatial.Item

	ids   [idCount]int32
	found [idCount]spatial.Found

	reflected      [firstFighterID]reflection
	reflectedCount int
}

func newIndex() *index {
	return &index{tree: spatial.NewQuadtree(maxLength, idCount), grid: spatial.NewGrid(firstFighterID)}
}

// explosive reports whether the entity hurts by a blast.
func (t *step) explosive(e *Entity) bool {
	return e.Item != NoItem && t.rules.Arena.Weapon(e.Item).Blast > 0
}

// tree brings the quadtree up to date with the state, whatever it held before.
func (t *step) tree() *spatial.Quadtree {
	index := t.scratch.index
	for slot := range MaxPlayers {
		var body spatial.Item
		if f := &t.Fighters[slot]; slot < int(t.Players) && f.Health > 0 {
			body = spatial.Item{Box: t.bulk(slot), Layers: 1 << slot}
		}
		index.tree.Put(int32(firstFighterID+slot), body)
		for i := range max(t.Live[slot], index.inTree[slot]) {
			var item spatial.Item
			if e := &t.Pools[slot][i]; i < t.Live[slot] && t.explosive(e) {
				item = spatial.Item{Box: t.rules.ShotOf(e).Box.At(e.Pos, e.Facing), Layers: 1 << slot}
			}
			index.tree.Put(int32(slot*PoolSize+int(i)), item)
		}
		index.inTree[slot] = t.Live[slot]
	}
	return index.tree
}

func (t *step) flightOf(id int32) *flight { return &t.scratch.flights[id/PoolSize][id%PoolSize] }

func around(centre fixed.Vec, radius fixed.Num) fixed.Box {
	reach := fixed.Vec{X: radius, Y: radius}
	return fixed.Box{Min: centre.Sub(reach), Max: centre.Add(reach)}
}
