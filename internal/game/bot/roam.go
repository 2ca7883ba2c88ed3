package bot

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// roaming is what the bot is about, among platforms, when it is not in a fist fight.
type roaming struct {
	pickup   sim.Handle
	patience int       // frames until it thinks again about what to go for
	trigger  int       // frames until it may shoot again
	place    fixed.Vec // where it last made headway
	stuck    int       // frames since then
}

func (b *Bot) gear() *sim.Gear { return &b.state.Arena.Gear[b.slot] }

func (b *Bot) armed() bool { return b.state.Mode.Has(sim.Weapons) && b.gear().Weapon != sim.NoItem }

// roam plays what Platforming and Weapons add: shooting, fetching and getting about.
// It reports false when the bot should fight as it would in a duel.
func (b *Bot) roam() bool {
	b.roaming.trigger--
	if !b.me.Action.Free() {
		return false
	}
	if b.gear().WeaponState == sim.Aiming {
		return true // the plan lets go
	}
	if b.shoot() {
		return true
	}
	rise := (b.foe.Pos.Y - b.me.Pos.Y).Abs()
	inReach := b.foe.Health > 0 && b.state.Arena.Gear[b.foeSlot].Guard == 0 && b.inSight()
	if inReach && b.distance < b.rules.Arena.Engage.X && rise < b.rules.Arena.Engage.Y && b.gear().Engaged != 0 {
		b.roaming.stuck = 0
		return false
	}
	if !b.plan.done() {
		return true
	}
	if inReach && rise == 0 && b.me.Side == (b.foe.Pos.X-b.me.Pos.X).Sign() && b.chance(2) && b.choose(func(move *entry) int { return weigh(move.ranged && move.Cost == 0, 1) }) {
		return true
	}
	goal := b.foe.Pos
	if pickup := b.wanted(); pickup != nil {
		goal = pickup.Pos
	}
	b.travel(goal)
	return true
}

func (b *Bot) inSight() bool {
	return b.rules.Stages[b.state.Stage].InSight(b.me.Muzzle(b.rules), b.foe.Muzzle(b.rules))
}

// wanted returns the pickup that the bot is going for, or nil for its opponent.
func (b *Bot) wanted() *sim.Entity {
	if b.roaming.patience--; b.roaming.patience > 0 {
		return b.state.Find(b.roaming.pickup)
	}
	b.roaming.pickup, b.roaming.patience = sim.Handle{}, 12+b.skill.hesitation
	best := 4 * b.foe.Pos.Sub(b.me.Pos).LenSq() // twice as far as the opponent is still worth it
	for i, e := range b.state.Entities(sim.World) {
		useless := e.Item.IsWeapon() && b.armed() || e.Item == sim.Medkit && b.me.Health == b.knowledge.Health
		if gap := e.Pos.Sub(b.me.Pos).LenSq(); !useless && int(e.Age) > b.skill.reaction && (gap < best || b.foe.Health == 0 && b.roaming.pickup == sim.Handle{}) {
			best, b.roaming.pickup = gap, b.state.Handle(sim.World, i)
		}
	}
	return b.state.Find(b.roaming.pickup)
}

// shoot aims and fires if the weapon is ready and the opponent within its range.
func (b *Bot) shoot() bool {
	gear, theirs := b.gear(), &b.state.Arena.Gear[b.foeSlot]
	if gear.WeaponState != sim.Ready || b.roaming.trigger > 0 || b.foe.Health == 0 || theirs.Guard > 0 || b.last&sim.Special != 0 {
		return false
	}
	weapon := b.rules.Arena.Weapon(gear.Weapon)
	gap := b.foe.Muzzle(b.rules).Sub(b.me.Muzzle(b.rules))
	reach := fixed.Int(1500)
	switch {
	case weapon.Shot.Gravity > 0:
		reach = weapon.Speed * 32
		gap.Y += gap.X.Abs() / 2 // lobbed
	case weapon.Turn == 0 && weapon.Speed > 0:
		reach = weapon.Speed * 30
	}
	b.roaming.trigger = 4
	if gap.Len() > reach || !b.inSight() || theirs.Shield > 0 && b.chance(b.skill.guard) {
		return false
	}
	// The stick has four steps each way, and the larger axis takes the last.
	longer := int64(max(gap.X.Abs(), gap.Y.Abs(), 1))
	tilt := func(part fixed.Num) int {
		return int((2*sim.FullTilt*int64(part) + int64(part.Sign())*longer) / (2 * longer))
	}
	b.push(sim.Stick(tilt(gap.X), tilt(gap.Y))|sim.Special, b.skill.reaction/2)
	b.roaming.trigger = b.skill.reaction + b.roll(20+2*b.skill.hesitation)
	return true
}
