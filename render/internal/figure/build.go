package figure

import "github.com/backstep-game/backstep/internal/game/look"

// build is a body's measurements, in the units that the art is drawn in.
type build struct {
	upperArm, forearm, thigh, shin bone

	// The torso's art is stretched by these: across its hem, across its chest, and upward.
	waist, chest, back float64
	neck               vec // where the head sits, on the torso's art

	head, hand, foot float64 // the art of each is scaled by these
}

// bone is one segment of a limb. Its radius at the tip is the next one's at the root.
type bone struct{ length, root, belly, tip float64 }

// Landmarks of the art, before a build stretches it.
const (
	crown     = 40 // of the head, above its pivot
	sole      = 10 // below the ankle
	palm      = 9  // the middle of the hand, past the wrist
	waistline = 8  // the torso's pivot, above the hips
)

var builds = map[look.Build]build{
	look.Athletic: {
		upperArm: bone{27, 8, 8.2, 6.2}, forearm: bone{26, 6.2, 7.4, 5.4},
		thigh: bone{39, 11.5, 12, 8.2}, shin: bone{38, 8.2, 9, 5.4},
		waist: 0.88, chest: 1.04, back: 1, neck: vec{X: 3, Y: 46}, head: 1.1, hand: 1.05, foot: 1.08,
	},
	look.Wiry: {
		upperArm: bone{26, 6.4, 6, 4.6}, forearm: bone{26, 4.6, 6.2, 4.4},
		thigh: bone{38, 9.5, 10, 6.8}, shin: bone{38, 6.8, 7, 4.2},
		waist: 0.74, chest: 0.84, back: 0.9, neck: vec{X: 3, Y: 46}, head: 1.06, hand: 0.92, foot: 0.92,
	},
	look.Huge: {
		upperArm: bone{29, 14.5, 15, 11}, forearm: bone{32, 11, 17.5, 10.5},
		thigh: bone{33, 17, 16.5, 12.5}, shin: bone{32, 12.5, 12.5, 9.5},
		waist: 1.85, chest: 2.05, back: 1.55, neck: vec{X: 6, Y: 41}, head: 1.14, hand: 1.55, foot: 1.3,
	},
	look.Reedy: {
		upperArm: bone{43, 6.4, 6, 4.8}, forearm: bone{44, 4.8, 5.8, 4.2},
		thigh: bone{51, 9, 8.6, 6}, shin: bone{54, 6, 6.6, 3.8},
		waist: 0.8, chest: 0.98, back: 1.04, neck: vec{X: 5, Y: 46}, head: 1.1, hand: 1.12, foot: 1.12,
	},
	look.Lanky: {
		upperArm: bone{36, 6.5, 6, 5}, forearm: bone{36, 5, 5.8, 4.6},
		thigh: bone{47, 8, 7.5, 5.6}, shin: bone{49, 5.6, 5.8, 4},
		waist: 0.74, chest: 0.98, back: 1.16, neck: vec{X: 2, Y: 47}, head: 1.12, hand: 1.05, foot: 1.08,
	},
}

func newBuild(l look.Fighter) build {
	b := builds[l.Build]
	share := func(percent int) float64 { return float64(percent) / 100 }
	b.head *= share(l.Size.Head)
	b.hand *= share(l.Size.Hands)
	b.foot *= share(l.Size.Feet)
	b.chest *= share(l.Size.Chest)
	b.upperArm.thicken(share(l.Size.Arms))
	b.forearm.thicken(share(l.Size.Arms))
	b.thigh.thicken(share(l.Size.Legs))
	b.shin.thicken(share(l.Size.Legs))
	return b
}

func (b *bone) thicken(k float64) { b.root, b.belly, b.tip = b.root*k, b.belly*k, b.tip*k }

// leg is the distance from hip to ankle, and arm from the shoulder to the middle of the hand.
func (b *build) leg() float64 { return b.thigh.length + b.shin.length }
func (b *build) arm() float64 { return b.upperArm.length + b.forearm.length + palm*b.hand }

// onTorso returns where a point of the torso's art lies on this build.
func (b *build) onTorso(p vec) vec {
	return xy(p.X*lerp(b.waist, b.chest, smooth(between(p.Y, 0, 30))), p.Y*b.back)
}
