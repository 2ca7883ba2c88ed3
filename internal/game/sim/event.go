package sim

import "github.com/backstep-game/backstep/internal/game/fixed"

// Event is something that happened in a step, for sounds, particles and
// statistics. Kind, Slot, Target, Instance and Part together name it, and stay
// the same when a rollback makes it happen again, even a few frames off.
type Event struct {
	Kind     EventKind
	Slot     uint8  // who did it
	Target   uint8  // to whom; Slot again if to nobody
	Instance uint16 // the doer's Instance; for a shot its Serial; for the round's events the Round
	Part     uint8  // which hit of the move or shot

	Move    uint8 // index in the doer's Moves, or with Shot in the Maker's Shots
	Shot    bool
	Maker   uint8 // with Shot, the index in Rules.Characters of whose it is
	Item    Item  // the weapon or the pickup, which Move and Maker then say nothing of
	Counter bool  // the target was starting an attack
	Punish  bool  // the target was recovering from one
	Weight  Weight
	Guard   Guard
	Facing  int8      // the way in which it pushes
	Damage  int16     // dealt
	Pos     fixed.Vec // where
	End     fixed.Vec // where a beam or a ray stopped, or a Backstep arrived; for EventShoot, a unit along the aim
}

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	EventSwing    EventKind = iota // a move's first active frame, whether or not it connects
	EventHit                       // a strike, shot or beam
	EventBlock                     // likewise
	EventArmour                    // likewise
	EventTrade                     // two fighters hit each other; each also has an EventHit
	EventGrab                      // a throw took hold
	EventSlam                      // and did its damage
	EventBreak                     // or was broken; there is one for each fighter
	EventFire                      // a shot left
	EventClash                     // two shots met; there is one for each
	EventFizzle                    // a shot ran out
	EventBeam                      // each active frame of one
	EventSuper                     // the flash began
	EventJump                      // left the ground; Part is 1 for the arena's second jump
	EventLand                      // on their feet
	EventFall                      // on their back
	EventDash                      // either way
	EventBackstep                  // from Pos to End
	EventKO                        // Slot was knocked out
	EventFight                     // the round began
	EventRoundEnd                  // State.Ending says how

	// The rest happen only in the arena.

	EventDrop        // a pickup appeared
	EventPickup      // and was taken
	EventShoot       // a weapon began to fire
	EventRail        // the railgun's ray, from Pos to End
	EventGraze       // a pellet hit
	EventRicochet    // a shot bounced off the stage
	EventBlast       // an explosive went off
	EventReflect     // a shot or a ray met a shield
	EventRespawn     // Slot came back
	EventSuddenDeath // it began

	// EventKindCount is the number of kinds of event.
	EventKindCount
)

func (k EventKind) String() string {
	return word(uint8(k), "swing hit block armour trade grab slam break fire clash fizzle beam super "+
		"jump land fall dash backstep ko fight round-end "+
		"drop pickup shoot rail graze ricochet blast reflect respawn sudden-death")
}
