package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/spatial"
)

// steerMissiles turns each missile toward the nearest thing of an opponent's: a
// fighter, or a mine, grenade or missile, which makes those decoys. Targets that
// are equally near pull together.
func (t *step) steerMissiles() {
	var tree *spatial.Quadtree
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			e := &t.Pools[slot][i]
			if e.Item == NoItem || t.rules.Arena.Weapon(e.Item).Turn == 0 {
				continue
			}
			if tree == nil {
				tree = t.tree()
			}
			var pull fixed.Vec
			for _, target := range tree.Nearest(e.Pos, 1, spatial.Layers(t.foes[slot]), t.scratch.index.found[:]) {
				pull = pull.Add(tree.Box(target.ID).Centre().Sub(e.Pos).WithLen(fixed.One))
			}
			weapon := t.rules.Arena.Weapon(e.Item)
			e.Vel = e.Vel.Add(pull.WithLen(weapon.Turn)).WithLen(weapon.Speed)
		}
	}
}
