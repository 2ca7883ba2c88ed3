package sim

// walk visits every field of the state, by name and in a fixed order. It is the
// only such list: encoding, decoding, the checksum and Diff all run on it.
//
// Stored replays depend on this order. A new field goes inside
// "if s.Version >= n", where n is the Version that adds it.
func (s *State) walk(w *walker) {
	walk16(w, "version", &s.Version)
	walk32(w, "frame", &s.Frame)
	walk32(w, "random", &s.Random)
	walk8(w, "mode", &s.Mode)
	walk8(w, "players", &s.Players)
	walk8(w, "stage", &s.Stage)
	walk8(w, "rounds_to_win", &s.RoundsToWin)
	walk8(w, "round", &s.Round)
	walk16(w, "round_frames", &s.RoundFrames)
	walk16(w, "timer", &s.Timer)
	walk16(w, "phase_frame", &s.PhaseFrame)
	walk8(w, "phase", &s.Phase)
	walk8(w, "ending", &s.Ending)
	walk8(w, "scorers", &s.Scorers)
	walk8(w, "winners", &s.Winners)
	walk8(w, "freeze", &s.Freeze)
	walk8(w, "trail_at", &s.TrailAt)
	walkBytes(w, "live", s.Live[:])

	for slot := range min(int(s.Players), MaxPlayers) {
		w.enter(slot, -1)
		s.Fighters[slot].walk(w)
		for i := range min(int(s.Live[slot]), PoolSize) {
			w.enter(slot, i)
			s.Pools[slot][i].walk(w)
		}
	}
	if s.Mode != ModeArena {
		return
	}
	w.enter(World, -1)
	walk16(w, "next_pickup", &s.Arena.NextPickup)
	walk16(w, "dropped", &s.Arena.Dropped)
	walk8(w, "hand", &s.Arena.Hand)
	walk8(w, "sudden_death", &s.Arena.SuddenDeath)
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
	walk16(w, "shield", &g.Shield)
	walk8(w, "team", &g.Team)
	walk8(w, "falls", &g.Falls)
	walk8(w, "guard", &g.Guard)
	walk8(w, "engaged", &g.Engaged)
	walk8(w, "air_jumps", &g.AirJumps)
	walk8(w, "weapon", &g.Weapon)
	walk8(w, "weapon_state", &g.WeaponState)
	walk8(w, "weapon_time", &g.WeaponTime)
	walk8(w, "ammo", &g.Ammo)
	walk8(w, "aim.x", &g.AimX)
	walk8(w, "aim.y", &g.AimY)
}

func (f *Fighter) walk(w *walker) {
	walk32(w, "pos.x", &f.Pos.X)
	walk32(w, "pos.y", &f.Pos.Y)
	walk32(w, "vel.x", &f.Vel.X)
	walk32(w, "vel.y", &f.Vel.Y)
	walk32(w, "slide", &f.Slide)
	walk16(w, "health", &f.Health)
	walk16(w, "meter", &f.Meter)
	walk16(w, "combo_damage", &f.ComboDamage)
	walk16(w, "frame", &f.Frame)
	walk16(w, "instance", &f.Instance)
	walk16(w, "fired", &f.Fired)
	walk8(w, "character", &f.Character)
	walk8(w, "marks", &f.Marks)
	walk8(w, "action", &f.Action)
	walk8(w, "stance", &f.Stance)
	walk8(w, "move", &f.Move)
	walk8(w, "facing", &f.Facing)
	walk8(w, "side", &f.Side)
	walk8(w, "stun", &f.Stun)
	walk8(w, "hitstop", &f.Hitstop)
	walk8(w, "immunity", &f.Immunity)
	walk8(w, "absorbed", &f.Absorbed)
	walk8(w, "combo", &f.Combo)
	walk8(w, "juggles", &f.Juggles)
	walk8(w, "partner", &f.Partner)
	walk8(w, "grip", &f.Grip)
	walkBytes(w, "landed", f.Landed[:])

	c := &f.Control
	walk16(w, "control.held", &c.Held)
	walk16(w, "control.pressed", &c.Pressed)
	walk16(w, "control.with", &c.With)
	walk8(w, "control.direction", &c.Direction)
	walk8(w, "control.motions", &c.Motions)
	walk8(w, "control.age", &c.Age)
	walkBytes(w, "control.path", c.Path[:])
	walkBytes(w, "control.dwell", c.Dwell[:])

	walkTrail(w, "trail_x", &f.TrailX)
	walkTrail(w, "trail_y", &f.TrailY)
}

func (e *Entity) walk(w *walker) {
	walk32(w, "pos.x", &e.Pos.X)
	walk32(w, "pos.y", &e.Pos.Y)
	walk32(w, "vel.x", &e.Vel.X)
	walk32(w, "vel.y", &e.Vel.Y)
	walk16(w, "serial", &e.Serial)
	walk16(w, "age", &e.Age)
	walk8(w, "item", &e.Item)
	walk8(w, "maker", &e.Maker)
	walk8(w, "shot", &e.Shot)
	walk8(w, "facing", &e.Facing)
	walk8(w, "hits", &e.Hits)
	walk8(w, "hitstop", &e.Hitstop)
	walk8(w, "bounces", &e.Bounces)
}
