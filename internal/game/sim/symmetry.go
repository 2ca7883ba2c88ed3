package sim

// Mirror exchanges left and right. On a symmetric stage, stepping the mirrored
// state with mirrored inputs gives the mirror of stepping this one, until a new
// round puts each slot back on its own side.
func (s *State) Mirror() {
	if s.Mode.Has(Weapons) {
		s.Arena.Hand = -s.Arena.Hand
		for slot := range s.Slots() {
			s.Arena.Gear[slot].AimX = -s.Arena.Gear[slot].AimX
		}
	}
	for pool := range s.Live {
		for i := range s.Entities(pool) {
			e := &s.Pools[pool][i]
			e.Pos.X, e.Vel.X, e.Facing = -e.Pos.X, -e.Vel.X, -e.Facing
		}
	}
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		f.Pos.X, f.Vel.X, f.Slide, f.Facing, f.Side = -f.Pos.X, -f.Vel.X, -f.Slide, -f.Facing, -f.Side
		f.Control.Held = f.Control.Held.Mirror()
		for i, entry := range f.Control.Path {
			if entry != 0 {
				f.Control.Path[i] = mirrorNumpad(entry&^facedLeft) | ^entry&facedLeft
			}
		}
		for i := range f.TrailX {
			f.TrailX[i] = -f.TrailX[i]
		}
	}
}

// Swap exchanges two slots. Stepping the swapped state with swapped inputs
// gives the swap of stepping this one, until a new round puts each slot back on
// its own side.
func (s *State) Swap(a, b int) {
	for i := range max(s.Live[a], s.Live[b]) {
		s.Pools[a][i], s.Pools[b][i] = s.Pools[b][i], s.Pools[a][i]
	}
	s.Live[a], s.Live[b] = s.Live[b], s.Live[a]
	s.Fighters[a], s.Fighters[b] = s.Fighters[b], s.Fighters[a]
	s.Arena.Gear[a], s.Arena.Gear[b] = s.Arena.Gear[b], s.Arena.Gear[a]
	s.Scorers, s.Winners = s.Scorers.swap(a, b), s.Winners.swap(a, b)
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		f.Landed[a], f.Landed[b] = f.Landed[b], f.Landed[a]
		f.Partner = f.Partner.swap(a, b)
		taken := &s.Arena.Gear[slot].Taken
		taken[a], taken[b] = taken[b], taken[a]
	}
}

func (s Slots) swap(a, b int) Slots {
	if s.Has(a) != s.Has(b) {
		s ^= 1<<a | 1<<b
	}
	return s
}
