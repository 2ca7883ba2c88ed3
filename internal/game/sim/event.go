package sim

import (
	"strconv"

	"github.com/backstep-game/backstep/fixed"
)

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
	EventSwing       EventKind = iota // a move's first active frame, whether or not it connects
	EventHit                          // a strike, shot or beam
	EventBlock                        // likewise
	EventArmour                       // likewise
	EventTrade                        // two fighters hit each other; each also has an EventHit
	EventGrab                         // a throw took hold
	EventSlam                         // and did its damage
	EventBreak                        // or was broken; there is one for each fighter
	EventFire                         // a shot left
	EventClash                        // two shots met; there is one for each
	EventFizzle                       // a shot ran out
	EventBeam                         // each active frame of one
	EventSuper                        // the flash began
	EventJump                         // left the ground; Part is 1 for a second jump
	EventLand                         // on their feet
	EventFall                         // on their back
	EventDash                         // either way
	EventBackstep                     // from Pos to End; Part is 1 for a move's own
	EventKO                           // Slot was knocked out
	EventFight                        // the round began
	EventRoundEnd                     // State.Ending says how
	EventDrop                         // a pickup appeared
	EventPickup                       // and was taken
	EventShoot                        // a weapon began to fire
	EventRail                         // the railgun's ray, from Pos to End
	EventGraze                        // a pellet hit
	EventRicochet                     // a shot bounced off the stage
	EventBlast                        // an explosive went off
	EventReflect                      // a shot or a ray met a shield
	EventRespawn                      // Slot came back
	EventSuddenDeath                  // it began
	EventShock                        // the end of an Escape, whether or not it connects

	// EventKindCount is the number of kinds of event.
	EventKindCount
)

func (k EventKind) String() string {
	if name, _ := k.row(); name != "" {
		return name
	}
	return strconv.Itoa(int(k))
}

// HappensIn reports whether a match of the mode can have this kind of event.
func (k EventKind) HappensIn(mode Mode) bool {
	_, needs := k.row()
	return mode.HasAll(needs)
}

// row is the table of events: each one's name, and what a mode needs to have it.
func (k EventKind) row() (name string, needs Feature) {
	const nothing = 0
	rows := [EventKindCount]struct {
		name  string
		needs Feature
	}{
		EventSwing:       {"swing", nothing},
		EventHit:         {"hit", nothing},
		EventBlock:       {"block", nothing},
		EventArmour:      {"armour", nothing},
		EventTrade:       {"trade", nothing},
		EventGrab:        {"grab", nothing},
		EventSlam:        {"slam", nothing},
		EventBreak:       {"break", nothing},
		EventFire:        {"fire", nothing},
		EventClash:       {"clash", nothing},
		EventFizzle:      {"fizzle", nothing},
		EventBeam:        {"beam", nothing},
		EventSuper:       {"super", nothing},
		EventJump:        {"jump", nothing},
		EventLand:        {"land", nothing},
		EventFall:        {"fall", nothing},
		EventDash:        {"dash", nothing},
		EventBackstep:    {"backstep", nothing},
		EventKO:          {"ko", nothing},
		EventFight:       {"fight", nothing},
		EventRoundEnd:    {"round-end", nothing},
		EventDrop:        {"drop", Weapons},
		EventPickup:      {"pickup", Weapons},
		EventShoot:       {"shoot", Weapons},
		EventRail:        {"rail", Weapons},
		EventGraze:       {"graze", Weapons},
		EventRicochet:    {"ricochet", Weapons},
		EventBlast:       {"blast", Weapons},
		EventReflect:     {"reflect", Weapons},
		EventRespawn:     {"respawn", Respawns},
		EventSuddenDeath: {"sudden-death", Respawns},
		EventShock:       {"shock", nothing},
	}
	if k >= EventKindCount {
		return "", nothing
	}
	return rows[k].name, rows[k].needs
}

// IsBackstep reports whether the event is of the Backstep itself, and not of a move that swaps places.
func (e Event) IsBackstep() bool { return e.Kind == EventBackstep && e.Part == 0 }
