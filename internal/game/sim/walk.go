package sim

// walk visits every field of the state, by name and in a fixed order. It is the
// only such list: encoding, decoding, the checksum and Diff all run on it.
//
// Stored replays depend on this order, and scripts on these names. A new field
// goes inside "if w.since(n)", where n is the Version that adds it, and a step
// leaves it zero in a state of an older version.
func (s *State) walk(w *walker) {
	at := walk16(w, 0, "version", &s.Version)
	w.version = s.Version
	at = walk32(w, at, "frame", &s.Frame)
	at = walk32(w, at, "random", &s.Random)
	at = walk8(w, at, "mode", &s.Mode)
	at = walk8(w, at, "players", &s.Players)
	at = walk8(w, at, "stage", &s.Stage)
	at = walk8(w, at, "rounds_to_win", &s.RoundsToWin)
	at = walk8(w, at, "round", &s.Round)
	at = walk16(w, at, "round_frames", &s.RoundFrames)
	at = walk16(w, at, "timer", &s.Timer)
	at = walk16(w, at, "phase_frame", &s.PhaseFrame)
	at = walk8(w, at, "phase", &s.Phase)
	at = walk8(w, at, "ending", &s.Ending)
	at = walk8(w, at, "scorers", &s.Scorers)
	at = walk8(w, at, "winners", &s.Winners)
	at = walk8(w, at, "freeze", &s.Freeze)
	at = walk8(w, at, "trail_at", &s.TrailAt)
	at = walkBytes(w, at, "live", s.Live[:])
	w.leave(at)

	for slot := range min(int(s.Players), MaxPlayers) {
		w.enter(slot, -1)
		s.Fighters[slot].walk(w)
		for i := range min(int(s.Live[slot]), PoolSize) {
			w.enter(slot, i)
			s.Pools[slot][i].walk(w)
		}
	}
	if !s.Mode.Has(keepsGear) {
		return
	}
	w.enter(World, -1)
	at = walk16(w, 0, "next_pickup", &s.Arena.NextPickup)
	at = walk16(w, at, "dropped", &s.Arena.Dropped)
	at = walk8(w, at, "hand", &s.Arena.Hand)
	at = walk8(w, at, "sudden_death", &s.Arena.SuddenDeath)
	w.leave(at)
	for i := range min(int(s.Live[World]), PoolSize) {
		w.enter(World, i)
		s.Pools[World][i].walk(w)
	}
	for slot := range min(int(s.Players), MaxPlayers) {
		w.enter(World+1+slot, -1)
		s.Arena.Gear[slot].walk(w)
	}
}

func (g *Gear) walk(w *walker) {
	at := walk16(w, 0, "shield", &g.Shield)
	at = walk8(w, at, "team", &g.Team)
	at = walk8(w, at, "falls", &g.Falls)
	at = walk8(w, at, "shared", &g.Shared)
	at = walk8(w, at, "guard", &g.Guard)
	at = walk8(w, at, "engaged", &g.Engaged)
	at = walk8(w, at, "air_jumps", &g.AirJumps)
	at = walk8(w, at, "jump_asked", &g.JumpAsked)
	at = walk8(w, at, "fire_asked", &g.FireAsked)
	at = walk8(w, at, "weapon", &g.Weapon)
	at = walk8(w, at, "weapon_state", &g.WeaponState)
	at = walk8(w, at, "weapon_time", &g.WeaponTime)
	at = walk8(w, at, "ammo", &g.Ammo)
	at = walk8(w, at, "aim.x", &g.AimX)
	at = walk8(w, at, "aim.y", &g.AimY)
	for slot := 0; slot < MaxPlayers && w.since(2); slot++ {
		at = walk16(w, at, w.element("taken", slot), &g.Taken[slot])
	}
	w.leave(at)
}

func (f *Fighter) walk(w *walker) {
	at := walk32(w, 0, "pos.x", &f.Pos.X)
	at = walk32(w, at, "pos.y", &f.Pos.Y)
	at = walk32(w, at, "vel.x", &f.Vel.X)
	at = walk32(w, at, "vel.y", &f.Vel.Y)
	at = walk32(w, at, "slide", &f.Slide)
	at = walk16(w, at, "health", &f.Health)
	at = walk16(w, at, "meter", &f.Meter)
	at = walk16(w, at, "combo_damage", &f.ComboDamage)
	at = walk16(w, at, "frame", &f.Frame)
	at = walk16(w, at, "instance", &f.Instance)
	at = walk16(w, at, "fired", &f.Fired)
	at = walk8(w, at, "character", &f.Character)
	at = walk8(w, at, "marks", &f.Marks)
	at = walk8(w, at, "action", &f.Action)
	at = walk8(w, at, "stance", &f.Stance)
	at = walk8(w, at, "move", &f.Move)
	at = walk8(w, at, "facing", &f.Facing)
	at = walk8(w, at, "side", &f.Side)
	at = walk8(w, at, "stun", &f.Stun)
	at = walk8(w, at, "hitstop", &f.Hitstop)
	at = walk8(w, at, "immunity", &f.Immunity)
	at = walk8(w, at, "absorbed", &f.Absorbed)
	at = walk8(w, at, "combo", &f.Combo)
	at = walk8(w, at, "juggles", &f.Juggles)
	at = walk8(w, at, "partner", &f.Partner)
	at = walk8(w, at, "grip", &f.Grip)
	at = walkBytes(w, at, "landed", f.Landed[:])

	c := &f.Control
	at = walk16(w, at, "control.held", &c.Held)
	at = walk16(w, at, "control.pressed", &c.Pressed)
	at = walk16(w, at, "control.with", &c.With)
	at = walk8(w, at, "control.direction", &c.Direction)
	at = walk8(w, at, "control.motions", &c.Motions)
	at = walk8(w, at, "control.age", &c.Age)
	at = walkBytes(w, at, "control.path", c.Path[:])
	at = walkBytes(w, at, "control.dwell", c.Dwell[:])

	at = walkTrail(w, at, "trail_x", &f.TrailX)
	at = walkTrail(w, at, "trail_y", &f.TrailY)
	if w.since(2) {
		at = walk16(w, at, "owed", &f.Owed)
		at = walk8(w, at, "phased", &f.Phased)
		at = walk8(w, at, "struck", &f.Struck)
	}
	w.leave(at)
}

func (e *Entity) walk(w *walker) {
	at := walk32(w, 0, "pos.x", &e.Pos.X)
	at = walk32(w, at, "pos.y", &e.Pos.Y)
	at = walk32(w, at, "vel.x", &e.Vel.X)
	at = walk32(w, at, "vel.y", &e.Vel.Y)
	at = walk16(w, at, "serial", &e.Serial)
	at = walk16(w, at, "age", &e.Age)
	at = walk8(w, at, "item", &e.Item)
	at = walk8(w, at, "maker", &e.Maker)
	at = walk8(w, at, "shot", &e.Shot)
	at = walk8(w, at, "facing", &e.Facing)
	at = walk8(w, at, "hits", &e.Hits)
	at = walk8(w, at, "hitstop", &e.Hitstop)
	at = walk8(w, at, "bounces", &e.Bounces)
	w.leave(at)
}
