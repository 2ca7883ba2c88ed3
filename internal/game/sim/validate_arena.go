package sim

import "github.com/backstep-game/backstep/fixed"

func (a *ArenaRules) validate(v *validation) {
	v.vec("arena: the reach of engaging", a.Engage, maxLength)
	within(v, "arena: steering", a.Steer, 0, maxSpeed)
	within(v, "arena: respawn", a.Respawn, 1, maxFrames)
	within(v, "arena: sudden death", a.SuddenDeath, 1, MaxRoundSeconds*FrameRate)
	within(v, "arena: a pickup's life", a.PickupLife, 1, 100*maxFrames)
	v.box("arena: a pickup's box", a.PickupBox)
	for i := range a.Weapons {
		weapon := &a.Weapons[i]
		for _, count := range [...]uint8{weapon.Ammo, weapon.Firing, weapon.Reload, weapon.Volley} {
			within(v, "arena: a weapon's ammunition, time or volley", count, 1, maxStun)
		}
		for _, speed := range [...]fixed.Num{weapon.Speed, weapon.Spread, weapon.Turn} {
			within(v, "arena: a weapon's speed", speed, 0, maxSpeed/2)
		}
		within(v, "arena: a blast's radius", weapon.Blast, 0, maxLength)
		within(v, "arena: the speed kept on a bounce", weapon.Keep, 0, 100)
		weapon.Shot.validate(v)
	}
}

func (stage *Stage) validateTerrain(v *validation) {
	v.require(stage.Mode < ModeCount, "unknown mode")
	v.require(len(stage.Pads) == 0 || stage.Mode.Has(Weapons), "its mode has no pads")
	if !stage.Mode.Has(Platforming) {
		v.require(len(stage.Walls) == 0, "its mode has no walls")
		return
	}
	within(v, "the height", stage.Height, frameHeight, ceiling)
	within(v, "the number of walls or pads", max(len(stage.Walls), len(stage.Pads)), 0, maxTrack)
	for _, wall := range stage.Walls {
		v.box("a wall's edge", wall)
		v.require((wall.Min.X|wall.Min.Y|wall.Max.X|wall.Max.Y)%fixed.One == 0, "a wall's edges must be whole numbers")
		v.require(wall.Min.X < wall.Max.X && wall.Min.Y < wall.Max.Y, "a wall must have a width and a height")
	}
	for _, pad := range stage.Pads {
		within(v, "a pad's x", pad.X, 0, stage.HalfWidth)
		v.require(v.err != nil || stage.Standable(pad) && stage.Standable(pad.Facing(-1)), "a pad and its mirror image must be places to stand")
	}
}

func (s *State) validateArena(v *validation, rules *Rules) {
	v.require(!s.Mode.Has(Weapons) || s.Arena.Hand == 1 || s.Arena.Hand == -1, "the next pickup is on neither side")
	for _, e := range s.Entities(World) {
		v.require(e.Item != NoItem && e.Item < ItemCount && e.Hits > 0, "a pickup is no item")
		v.vec("a pickup's position", e.Pos, maxLength)
	}
	for slot := range s.Slots() {
		gear := &s.Arena.Gear[slot]
		v.require(gear.WeaponState < WeaponStateCount && gear.Weapon.IsWeapon() == (gear.WeaponState != Unarmed), "a weapon and its state disagree")
		v.require(gear.WeaponState == Unarmed || s.Mode.Has(Weapons), "a fighter has a weapon in a mode with none")
		v.require(gear.WeaponState < Firing || gear.WeaponTime > 0, "a weapon is stuck")
		v.require(gear.WeaponState != Ready && gear.WeaponState != Aiming || gear.Ammo > 0, "a weapon is ready with nothing in it")
		v.require(rules.Stages[s.Stage].fits(s.Fighters[slot].Pos), "a fighter is inside a wall")
		v.require(s.Phase > Fight || s.Foes(slot) != 0, "a fighter has no opponent")
	}
}
