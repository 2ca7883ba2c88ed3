package sim

import "github.com/backstep-game/backstep/fixed"

// Item is a kind of pickup, and for a weapon also the kind of shot that it makes.
type Item uint8

// The items. The weapons come first.
const (
	NoItem Item = iota
	Railgun
	Scatter
	Missiles
	Grenades
	Mines
	Shield
	Medkit

	// ItemCount is one more than the last item.
	ItemCount
)

func (i Item) String() string {
	return word(uint8(i), "none railgun scatter missiles grenades mines shield medkit")
}

// IsWeapon reports whether the item is held and fired.
func (i Item) IsWeapon() bool { return Railgun <= i && i <= Mines }

// ArenaRules holds the figures of the features that the arena has and a duel lacks.
type ArenaRules struct {
	// Engage is how near, across and up, an opponent has to be for a fighter to
	// face them as in a duel. Otherwise a fighter faces the stick, and runs.
	Engage      fixed.Vec `json:"engage"`
	RunPercent  uint8     `json:"run_percent"`  // of walking speed
	JumpPercent uint8     `json:"jump_percent"` // of take-off speed
	Steer       fixed.Num `json:"steer"`        // speed gained across in a frame in the air

	Respawn     uint16 `json:"respawn"`      // lying knocked out
	SpawnGuard  uint8  `json:"spawn_guard"`  // untouchable after it, unless they attack
	SuddenDeath uint16 `json:"sudden_death"` // until it is a draw

	PickupEvery uint16    `json:"pickup_every"`
	PickupLife  uint16    `json:"pickup_life"`
	PickupBox   fixed.Box `json:"pickup_box"`
	ShieldTime  uint16    `json:"shield_time"`
	HealPercent uint8     `json:"heal_percent"`

	Weapons [Mines]Weapon `json:"weapons"` // from Railgun on; see Weapon
}

// Weapon is how a weapon fires and what it fires.
type Weapon struct {
	Ammo    uint8     `json:"ammo"`
	Firing  uint8     `json:"firing"` // frames, on each of which it fires
	Reload  uint8     `json:"reload"`
	Volley  uint8     `json:"volley"`           // shots on each of those frames
	Speed   fixed.Num `json:"speed,omitzero"`   // none for the railgun, which is a ray
	Spread  fixed.Num `json:"spread,omitzero"`  // the most speed across the aim
	Turn    fixed.Num `json:"turn,omitzero"`    // speed gained toward the nearest target
	Blast   fixed.Num `json:"blast,omitzero"`   // radius; such a shot hurts only by exploding
	Bounces uint8     `json:"bounces,omitzero"` // off the stage
	Keep    uint8     `json:"keep,omitzero"`    // percent of its speed that it keeps on one
	Shot    Shot      `json:"shot"`
}

// Weapon returns the figures of an item that is one.
func (a *ArenaRules) Weapon(item Item) *Weapon { return &a.Weapons[item-Railgun] }

// DefaultArena returns the figures that the game ships with.
func DefaultArena() ArenaRules {
	n := fixed.Int
	vec := func(x, y int32) fixed.Vec { return fixed.Vec{X: n(x), Y: n(y)} }
	shot := func(item Item, half int32, life uint16, gravity fixed.Num, damage int16, launch fixed.Vec) Shot {
		impact := Impact{Damage: damage, Guard: Unblockable, Weight: WeightHeavy, Launch: launch}
		if launch.Y == 0 {
			impact.Weight, impact.Graze = WeightLight, true
		}
		box := fixed.Box{Min: vec(-half, -half), Max: vec(half, half)}
		return Shot{ID: item.String(), Box: box, Gravity: gravity, Life: life, Hits: 1, Class: ClassSpecial, Impact: impact}
	}
	mine := shot(Mines, 30, 20*FrameRate, fixed.One, 300, vec(5, 20))
	mine.Arm = 40
	return ArenaRules{
		Engage: vec(240, 120), RunPercent: 170, JumpPercent: 110, Steer: fixed.One / 2,
		Respawn: 90, SpawnGuard: 90, SuddenDeath: 30 * FrameRate,
		PickupEvery: 150, PickupLife: 15 * FrameRate, PickupBox: fixed.Box{Min: vec(-30, 0), Max: vec(30, 70)},
		ShieldTime: 7 * FrameRate, HealPercent: 35,
		Weapons: [...]Weapon{
			{Ammo: 3, Firing: 1, Reload: 50, Volley: 1, Shot: shot(Railgun, 0, 1, 0, 320, vec(12, 11))},
			{
				Ammo: 6, Firing: 6, Reload: 16, Volley: 5, Speed: n(20), Spread: n(4), Bounces: 3, Keep: 100,
				Shot: shot(Scatter, 6, 90, 0, 12, fixed.Vec{}),
			},
			{
				Ammo: 3, Firing: 1, Reload: 40, Volley: 2, Speed: n(10), Spread: n(6), Turn: fixed.One * 3 / 4, Blast: n(90),
				Shot: shot(Missiles, 12, 150, 0, 140, vec(7, 12)),
			},
			{
				Ammo: 4, Firing: 1, Reload: 30, Volley: 1, Speed: n(17), Blast: n(170), Bounces: 200, Keep: 60,
				Shot: shot(Grenades, 12, 75, fixed.One*5/8, 270, vec(9, 15)),
			},
			{Ammo: 3, Firing: 1, Reload: 24, Volley: 1, Speed: n(11), Blast: n(140), Shot: mine},
		},
	}
}

// Arena is the part of a State that a mode's features use. In a mode with none it
// is not part of the state, and a snapshot does not pay for it.
type Arena struct {
	NextPickup  uint16 // frames until then
	Dropped     uint16 // counts the pickups made
	Hand        int8   // the side of the stage on which the next appears: they alternate
	SuddenDeath uint8  // 1 during it; Timer then counts it down
	Gear        [MaxPlayers]Gear
}

// Gear is each fighter's share of Arena. Their KOs are Fighter.Marks.
type Gear struct {
	Shield      uint16 // frames left
	Team        uint8  // 0 for none
	Falls       uint8  // times knocked out
	Shared      uint8  // how many of the team's marks repeat a KO that a team-mate has too
	Guard       uint8  // frames left untouchable after a respawn
	Engaged     uint8  // 1 while an opponent is within ArenaRules.Engage
	AirJumps    uint8  // made since leaving the ground
	JumpAsked   uint8  // frames left for which a press of up waits to be a second jump
	FireAsked   uint8  // likewise for Special, and the weapon
	Weapon      Item
	WeaponState WeaponState
	WeaponTime  uint8 // frames left of Firing or Reloading
	Ammo        uint8
	AimX, AimY  int8 // as Input.Tilt gives them

	Taken [MaxPlayers]uint16 // the damage that each slot has done to this life
}

// WeaponState is a state of a held weapon's own state machine.
type WeaponState uint8

// The states of a weapon.
const (
	Unarmed WeaponState = iota
	Ready
	Aiming // Special is held, and the stick aims instead of moving the fighter
	Firing
	Reloading

	// WeaponStateCount is the number of states.
	WeaponStateCount
)

func (w WeaponState) String() string { return word(uint8(w), "unarmed ready aiming firing reloading") }
