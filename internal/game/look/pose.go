package look

import "slices"

// Pose is how a move is acted, as sim.Move.Pose holds it. It gives the wind-up,
// the limb that strikes and the lean of the body; the move's stance, timing and
// hitboxes give the rest, so one pose serves standing, crouching and in the air.
type Pose string

// The poses.
const (
	Jab      Pose = "jab"       // the lead hand, with hardly a wind-up
	Straight Pose = "straight"  // the rear hand, with the whole body behind it
	Hook     Pose = "hook"      // a wide swing
	Uppercut Pose = "uppercut"  // from below, feet planted
	Rising   Pose = "rising"    // a leaping uppercut
	Palm     Pose = "palm"      // an open lead hand at full stretch
	Slash    Pose = "slash"     // an open hand, raking down and across
	Hammer   Pose = "hammer"    // both fists from overhead
	Flurry   Pose = "flurry"    // each hit with the other hand
	Kick     Pose = "kick"      // the lead leg, straight out
	HighKick Pose = "high-kick" // the rear leg, swung round
	LowKick  Pose = "low-kick"  // a poke at the shin
	Sweep    Pose = "sweep"     // along the floor, one hand down
	Knee     Pose = "knee"      // the rear knee
	AxeKick  Pose = "axe-kick"  // a heel from overhead
	SpinKick Pose = "spin-kick" // whirling, one leg out
	DiveKick Pose = "dive-kick" // the body in line behind the foot
	FlipKick Pose = "flip-kick" // a somersault into a heel
	Headbutt Pose = "headbutt"  // the head
	Charge   Pose = "charge"    // shoulder first
	Splash   Pose = "splash"    // belly first, from the air
	Lariat   Pose = "lariat"    // whirling, both arms out
	Cast     Pose = "cast"      // both palms, from the hip
	Point    Pose = "point"     // one hand aims a shot or beam
	Gaze     Pose = "gaze"      // a shot or beam from the head
	Toss     Pose = "toss"      // an underarm lob
	Grab     Pose = "grab"      // a throw
	Slam     Pose = "slam"      // a throw with both arms wide
)

// AllPoses lists the poses.
var AllPoses = []Pose{
	Jab, Straight, Hook, Uppercut, Rising, Palm, Slash, Hammer, Flurry,
	Kick, HighKick, LowKick, Sweep, Knee, AxeKick, SpinKick, DiveKick, FlipKick,
	Headbutt, Charge, Splash, Lariat, Cast, Point, Gaze, Toss, Grab, Slam,
}

// DecodePose reads sim.Move.Pose. It returns nothing for a word that it does not
// know, which leaves the choice to the move's hitbox.
func DecodePose(text string) Pose {
	if pose := tidy(Pose(text)); slices.Contains(AllPoses, pose) {
		return pose
	}
	return ""
}
