package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/spatial"
)

// gatherBlasts sets off each explosive that has met something or whose time is
// up. A blast is a circle. It hits each opponent whose hurtbox it reaches, unless
// a wall or their shield is in the way, and sets off other explosives a frame later.
func (t *step) gatherBlasts(found *contacts) {
	var tree *spatial.Quadtree
	for slot := range t.Slots() {
		for i := range t.Entities(slot) {
			e, flight := &t.Pools[slot][i], &t.scratch.flights[slot][i]
			if !t.explosive(e) || e.Hits == 0 ||
				!flight.clashed && !flight.crashed && flight.targets == 0 && e.Age < t.rules.ShotOf(e).Life {
				continue
			}
			if tree == nil {
				tree = t.tree()
			}
			if flight.targets != 0 {
				flight.stopAtTargets(e)
			}
			t.blast(slot, e, tree, found)
			e.Hits = 0
		}
	}
}

func (t *step) blast(slot int, e *Entity, tree *spatial.Quadtree, found *contacts) {
	radius := t.rules.Arena.Weapon(e.Item).Blast
	t.emit(t.shotEvent(EventBlast, slot, e))
	reaches := func(box fixed.Box) bool {
		gap := box.Nearest(e.Pos).Sub(e.Pos)
		return gap.LenSq() <= int64(radius)*int64(radius) && t.stage.InSight(e.Pos, e.Pos.Add(gap))
	}
	for _, id := range tree.Range(around(e.Pos, radius), 1<<MaxPlayers-1, t.scratch.index.ids[:]) {
		target := int(id - firstFighterID)
		switch {
		case target < 0:
			if reaches(tree.Box(id)) {
				t.flightOf(id).kicked = true
			}
		case t.foes[slot].Has(target) && t.exposed(target, Shots, true) && !t.shielded(target) && reaches(t.hurtbox(target)):
			t.hitWithShot(slot, e, target, (t.Fighters[target].Pos.X - e.Pos.X).Sign(), found)
		}
	}
}
