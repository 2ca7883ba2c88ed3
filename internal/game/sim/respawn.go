package sim

import (
	"math"
	"slices"

	"github.com/backstep-game/backstep/fixed"
)

// claim is a fallen fighter's choice of spawn, and how strong their case for it is.
type claim struct {
	spawn fixed.Vec
	rank  [10]int64 // the greater is better, and an earlier figure outweighs all later ones
}

// respawnFighters brings back those who have lain long enough. Of several, the
// best claim goes first, and the rest choose again with that fighter in place.
//
// Equal claims go together. They are to one spawn only for twins who lie on the
// same spot and face the same way. To part those would be to favour a slot, so
// they share it.
func (t *step) respawnFighters() {
	for {
		var first Slots
		var claims [MaxPlayers]claim
		for slot := range t.Slots() {
			if f := &t.Fighters[slot]; f.Action != KnockedOut || f.Frame < t.rules.Arena.Respawn || f.Control.Held&Gone != 0 {
				continue
			}
			claims[slot] = t.bestClaim(slot)
			order := 1
			if first != 0 {
				order = slices.Compare(claims[slot].rank[:], claims[first.first()].rank[:])
			}
			if order > 0 {
				first = 0
			}
			if order >= 0 {
				first |= 1 << slot
			}
		}
		if first == 0 {
			return
		}
		for slot := range t.Slots() {
			if first.Has(slot) {
				t.respawn(slot, claims[slot].spawn)
			}
		}
	}
}

// bestClaim picks, of the spawns where nobody stands, the farthest from any
// living opponent. Ties go by where the fighter fell and which way they face,
// never by the stage's list, and between fighters by what else tells them apart.
func (t *step) bestClaim(slot int) (best claim) {
	f := &t.Fighters[slot]
	for i, spawn := range t.stage.Spawns {
		room := t.characters[slot].Bodies[Standing].Pushbox.At(spawn, -spawn.X.Sign())
		vacant, safety := int64(1), int64(math.MaxInt64)
		for other := range t.Slots() {
			o := &t.Fighters[other]
			if o.Health > 0 && o.pushbox(t.characters[other]).Touches(room) {
				vacant = 0
			}
			if o.Health > 0 && t.foes[slot].Has(other) {
				safety = min(safety, o.Pos.Sub(spawn).LenSq())
			}
		}
		rank := [...]int64{
			vacant, safety, -spawn.Sub(f.Pos).LenSq(), int64(spawn.Facing(f.Facing).X), int64(spawn.Y),
			int64(f.Pos.Facing(f.Facing).X), int64(f.Pos.Y), int64(f.Meter), int64(f.Instance), int64(f.Character),
		}
		if i == 0 || slices.Compare(rank[:], best.rank[:]) > 0 {
			best = claim{spawn, rank}
		}
	}
	return best
}

func (t *step) respawn(slot int, spawn fixed.Vec) {
	f := &t.Fighters[slot]
	f.revive(t.characters[slot], spawn)
	f.Instance++
	t.Arena.Gear[slot].Guard = t.rules.Arena.SpawnGuard
	if t.Arena.SuddenDeath != 0 {
		f.Health = 1
	}
	t.emit(t.eventOf(EventRespawn, slot))
}
