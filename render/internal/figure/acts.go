package figure

import "github.com/backstep-game/backstep/internal/game/look"

// act is how one look.Pose is performed.
type act struct {
	limb  limb
	share vec // where in the hitbox the limb would best be; see target.at
	// The wind-up, the strike, and the follow-through. The strike's limb is only
	// a hint, since it is driven to the hitbox.
	wind, strike, follow key

	paired     vec  // if set, the lead hand goes this far from the rear one, in hands
	alternates bool // every other hit is with the other hand
	spins      bool // turns once round between hits
	whirls     bool // turns all the time that it is active
}

// level is the share of a hitbox's height that leaves the height to the act.
const level = 0.5

var (
	ahead  = xy(1, level)
	above  = xy(0.85, 1)
	below  = xy(1, 0)
	middle = xy(0.5, level)
)

// Arms that many acts share.
var (
	chin      = arm{-24, 0.44, fist}  // guarding
	chambered = arm{-95, 0.52, fist}  // drawn back to the ribs
	flung     = arm{-152, 0.84, open} // thrown back for balance
	swung     = arm{-140, 0.92, fist}
)

var acts = map[look.Pose]*act{
	look.Jab: {
		limb: leadHand, share: ahead,
		wind:   key{x: -0.03, lean: 4, twist: 0.2, lead: arm{-5, 0.42, fist}, rear: chin},
		strike: key{x: 0.08, y: -0.03, lean: 14, nod: 6, twist: -0.2, step: 0.06, lead: arm{0, 1, fist}, rear: chin, mood: braced},
		follow: key{x: 0.06, y: -0.02, lean: 11, step: 0.06, lead: arm{-4, 0.75, fist}, rear: chin},
	},
	look.Straight: {
		limb: rearHand, share: ahead,
		wind:   key{x: -0.16, y: -0.07, lean: -10, nod: 6, twist: -0.25, lead: arm{5, 0.85, open}, rear: arm{-140, 0.45, fist}, mood: braced},
		strike: key{x: 0.2, y: -0.1, lean: 27, nod: 4, twist: 1, step: 0.14, lead: chambered, rear: arm{0, 1, fist}, mood: Shout},
		follow: key{x: 0.24, y: -0.14, lean: 32, nod: 12, twist: 1, step: 0.14, lead: chambered, rear: arm{-22, 0.85, fist}, mood: braced},
	},
	look.Hook: {
		limb: rearHand, share: ahead,
		wind:   key{x: -0.14, y: -0.05, lean: -14, twist: -0.3, lead: arm{0, 0.8, open}, rear: arm{-195, 0.85, fist}, mood: braced},
		strike: key{x: 0.2, y: -0.12, lean: 28, nod: 6, twist: 1, step: 0.16, lead: swung, rear: arm{0, 0.9, fist}, mood: Shout},
		follow: key{x: 0.22, y: -0.16, lean: 38, nod: 18, twist: 1.1, step: 0.16, lead: swung, rear: arm{-10, 0.5, fist}, mood: braced},
	},
	look.Uppercut: {
		limb: leadHand, share: above,
		wind:   key{x: -0.04, y: -0.22, lean: 30, nod: 4, twist: 0.6, squash: 0.05, lead: arm{-85, 0.7, fist}, rear: chin, mood: braced},
		strike: key{x: 0.16, y: 0.16, lean: -8, nod: -20, twist: -0.2, squash: -0.05, lead: arm{60, 1, fist}, rear: chambered, mood: Shout},
		follow: key{x: 0.14, y: 0.14, lean: -14, nod: -18, twist: -0.2, lead: arm{72, 0.85, fist}, rear: chambered, mood: braced},
	},
	look.Rising: {
		limb: leadHand, share: above,
		wind: key{x: 0.05, y: -0.36, lean: 38, twist: 0.6, squash: 0.08, lead: arm{-80, 0.7, fist}, rear: chin, mood: braced},
		strike: key{x: 0.1, y: 0.08, lean: -6, nod: -26, twist: -0.25, squash: -0.08, lead: arm{75, 1, fist}, rear: arm{-112, 0.75, fist},
			leadLeg: leg{-52, 0.55}, rearLeg: leg{-102, 1.02}, mood: Shout},
		follow: key{y: 0.05, lean: -12, nod: -20, turn: 360, lead: arm{80, 0.95, fist}, rear: swung, leadLeg: leg{-60, 0.55}, rearLeg: leg{-98, 0.95}},
	},
	look.Palm: {
		limb: leadHand, share: ahead,
		wind:   key{x: -0.12, y: -0.04, lean: -8, twist: 0.6, lead: arm{-30, 0.35, flat}},
		strike: key{x: 0.16, y: -0.16, lean: 18, twist: -0.3, step: 0.24, slip: -0.08, lead: arm{0, 1, flat}, rear: chambered, mood: Shout},
		follow: key{x: 0.04, y: -0.12, lean: 8, twist: -0.1, step: 0.2, lead: arm{-10, 0.72, open}, rear: chambered},
	},
	look.Slash: {
		limb: rearHand, share: ahead,
		wind:   key{x: -0.1, lean: -12, twist: -0.25, lead: arm{-15, 0.85, open}, rear: arm{142, 0.92, open}, mood: braced},
		strike: key{x: 0.22, y: -0.12, lean: 36, twist: 1, step: 0.2, slip: -0.1, lead: flung, rear: arm{0, 1, open}, mood: Shout},
		follow: key{x: 0.24, y: -0.18, lean: 46, nod: 14, twist: 1, step: 0.2, lead: arm{-195, 0.92, open}, rear: arm{-75, 0.95, open}, mood: braced},
	},
	look.Hammer: {
		limb: rearHand, share: xy(1, 0.35), paired: xy(0.1, 0.5),
		wind:   key{x: -0.12, y: 0.06, lean: -22, nod: -10, twist: 0.1, squash: -0.05, lead: arm{122, 1.1, fist}, rear: arm{112, 1.1, fist}, mood: braced},
		strike: key{x: 0.14, y: -0.16, lean: 36, nod: 6, twist: 0.65, squash: 0.04, step: 0.16, lead: arm{-8, 0.95, fist}, rear: arm{-10, 1, fist}, mood: Shout},
		follow: key{x: 0.14, y: -0.26, lean: 50, nod: 22, twist: 0.6, squash: 0.06, step: 0.16, lead: arm{-52, 0.95, fist}, rear: arm{-52, 0.95, fist}, mood: braced},
	},
	look.Flurry: {
		limb: rearHand, share: ahead, alternates: true,
		wind:   key{x: -0.12, y: -0.16, lean: 10, twist: -0.1, step: 0.1, lead: arm{-8, 0.7, fist}, rear: arm{-130, 0.5, fist}, mood: braced},
		strike: key{x: 0.16, y: -0.12, lean: 26, twist: 1, step: 0.15, lead: chambered, rear: arm{0, 1, fist}, mood: Shout},
		follow: key{x: 0.2, y: -0.16, lean: 32, nod: 10, twist: 0.7, step: 0.15, lead: arm{-40, 0.6, fist}, rear: arm{-25, 0.75, fist}, mood: braced},
	},
	look.Kick: {
		limb: leadFoot, share: ahead,
		wind:   key{x: -0.12, y: 0.04, lean: 2, slip: 0.2, leadLeg: leg{-45, 0.5}, lead: chin, rear: chin, mood: braced},
		strike: key{x: 0.06, y: 0.05, lean: -30, nod: 4, slip: 0.25, leadLeg: leg{0, 1}, lead: arm{-5, 0.55, fist}, rear: swung, mood: Shout},
		follow: key{y: 0.04, lean: -14, slip: 0.25, leadLeg: leg{-35, 0.58}, lead: chin, rear: arm{-100, 0.7, fist}},
	},
	look.HighKick: {
		limb: rearFoot, share: xy(1, 0.7),
		wind:   key{x: 0.08, y: -0.04, lean: 16, twist: -0.2, step: -0.15, rearLeg: leg{-125, 0.66}, lead: arm{10, 0.8, open}, rear: arm{-40, 0.6, fist}, mood: braced},
		strike: key{x: 0.22, y: 0.12, lean: -42, nod: -4, twist: 0.5, step: -0.24, rearLeg: leg{25, 1}, lead: arm{35, 0.5, fist}, rear: swung, mood: Shout},
		follow: key{x: 0.2, y: 0.08, lean: -20, twist: 0.7, step: -0.24, rearLeg: leg{-22, 0.6}, lead: chin, rear: arm{-120, 0.8, fist}, mood: braced},
	},
	look.LowKick: {
		limb: leadFoot, share: xy(1, 0.3),
		wind:   key{x: -0.06, lean: 4, leadLeg: leg{-48, 0.5}},
		strike: key{x: 0.1, y: -0.08, lean: -34, nod: 12, slip: 0.25, leadLeg: leg{-30, 1}, lead: chin, rear: arm{-125, 0.9, open}, mood: braced},
		follow: key{x: 0.05, y: -0.04, lean: -8, nod: 8, slip: 0.2, leadLeg: leg{-35, 0.68}, lead: chin},
	},
	look.Sweep: {
		limb: rearFoot, share: xy(1, 0.2),
		wind:   key{x: 0.04, y: -0.3, lean: 34, twist: -0.2, slip: -0.35, step: -0.15, lead: arm{-70, 1, open}, rear: flung, mood: braced},
		strike: key{x: 0.25, y: -0.42, lean: -84, nod: 0, twist: 0.3, step: -0.1, rearLeg: leg{-12, 1}, lead: arm{20, 0.6, fist}, rear: arm{-115, 1, open}, mood: Shout},
		follow: key{x: 0.15, y: -0.3, lean: -30, nod: 10, twist: 0.6, step: -0.1, rearLeg: leg{-22, 0.8}, lead: chin, rear: arm{-110, 1, open}, mood: braced},
	},
	look.Knee: {
		limb:   rearKnee,
		wind:   key{x: -0.04, y: -0.08, lean: 18, lead: arm{10, 0.8, open}, rear: arm{-20, 0.7, open}, mood: braced},
		strike: key{x: 0.3, y: 0.14, lean: -30, nod: 10, twist: 0.6, step: -0.45, rearLeg: leg{-58, 0.42}, lead: arm{-10, 0.6, fist}, rear: swung, mood: Shout},
		follow: key{x: 0.16, y: 0.06, lean: -4, twist: 0.5, step: -0.25, rearLeg: leg{-75, 0.58}, lead: chin, rear: chambered},
	},
	look.AxeKick: {
		limb: leadFoot, share: ahead,
		wind:   key{x: -0.04, y: 0.12, lean: -26, nod: -6, squash: -0.04, slip: 0.3, leadLeg: leg{58, 1.04}, lead: arm{-30, 0.8, open}, rear: flung, mood: braced},
		strike: key{x: 0.16, y: 0.04, lean: -8, nod: 12, slip: 0.3, leadLeg: leg{0, 1}, lead: arm{40, 0.7, open}, rear: flung, mood: Shout},
		follow: key{x: 0.2, y: -0.2, lean: 32, nod: 14, squash: 0.05, step: 0.35, slip: 0.15, lead: arm{-50, 0.8, open}, rear: flung, mood: braced},
	},
	look.SpinKick: {
		limb: leadFoot, share: ahead, spins: true,
		wind:   key{y: -0.08, lean: 14, twist: 0.8, turn: -300, leadLeg: leg{-55, 0.52}, slip: 0.3, lead: arm{-60, 0.5, fist}, rear: chin, mood: braced},
		strike: key{y: 0.14, lean: -20, nod: 2, leadLeg: leg{5, 1}, rearLeg: leg{-100, 0.56}, lead: arm{15, 0.5, fist}, rear: arm{-175, 0.92, fist}, mood: Shout},
		follow: key{y: 0.04, lean: 4, leadLeg: leg{-45, 0.62}, slip: 0.25, lead: arm{-10, 0.85, open}, rear: flung},
	},
	look.DiveKick: {
		limb: leadFoot, share: below,
		wind:   key{y: 0.1, lean: 24, nod: 16, leadLeg: leg{-35, 0.42}, rearLeg: leg{-80, 0.42}, lead: arm{45, 0.85, open}, rear: arm{-200, 0.9, open}, mood: braced},
		strike: key{lean: -32, nod: 14, leadLeg: leg{-52, 1}, rearLeg: leg{-85, 0.42}, lead: arm{-15, 0.55, fist}, rear: arm{-205, 0.95, open}, mood: Shout},
		follow: key{lean: -16, nod: 14, leadLeg: leg{-58, 0.95}, rearLeg: leg{-90, 0.5}, lead: chin, rear: flung, mood: braced},
	},
	look.FlipKick: {
		limb: leadFoot, share: ahead,
		wind:   key{y: 0.25, lean: 34, nod: 24, roll: -65, leadLeg: leg{-20, 0.7}, rearLeg: leg{-75, 0.42}, lead: arm{-40, 0.6, fist}, rear: arm{-60, 0.6, fist}, mood: braced},
		strike: key{x: 0.08, y: 0.12, lean: -14, nod: 14, leadLeg: leg{-10, 1}, rearLeg: leg{-105, 0.6}, lead: arm{55, 0.85, open}, rear: flung, mood: Shout},
		follow: key{x: 0.12, y: -0.16, lean: 32, nod: 10, step: 0.25, lead: arm{-55, 0.9, open}, rear: flung, mood: braced},
	},
	look.Headbutt: {
		limb:   forehead,
		wind:   key{x: -0.14, y: 0.03, lean: -28, nod: -26, lead: arm{0, 0.85, open}, rear: arm{-25, 0.8, open}, mood: braced},
		strike: key{x: 0.2, y: -0.1, lean: 48, nod: 42, twist: 0.3, step: 0.15, lead: arm{-125, 0.85, fist}, rear: arm{-155, 0.85, fist}, mood: Shout},
		follow: key{x: 0.2, y: -0.16, lean: 52, nod: 46, twist: 0.3, step: 0.15, lead: arm{-100, 0.8, fist}, rear: swung, mood: braced},
	},
	look.Charge: {
		limb:   shoulder,
		wind:   key{x: -0.2, y: -0.2, lean: 16, nod: 8, twist: -0.2, squash: 0.05, lead: arm{-15, 0.7, open}, rear: swung, mood: braced},
		strike: key{x: 0.14, y: -0.14, lean: 42, nod: 10, twist: 1.1, step: 0.1, slip: -0.3, lead: swung, rear: arm{-75, 0.5, fist}, mood: Shout},
		follow: key{x: 0.1, y: -0.2, lean: 14, twist: 0.8, step: 0.3, lead: swung, rear: arm{-40, 0.6, fist}, mood: braced},
	},
	look.Splash: {
		limb:   belly,
		wind:   key{lean: -14, nod: -10, lead: arm{70, 0.8, open}, rear: arm{125, 0.8, open}, leadLeg: leg{-55, 0.5}, rearLeg: leg{-85, 0.5}, mood: braced},
		strike: key{lean: -8, nod: -48, roll: 68, lead: arm{62, 0.98, open}, rear: arm{160, 0.95, open}, leadLeg: leg{-92, 0.92}, rearLeg: leg{-122, 0.82}, mood: Shout},
		follow: key{lean: 4, nod: -20, roll: 40, lead: arm{30, 0.9, open}, rear: arm{130, 0.8, open}, leadLeg: leg{-80, 0.8}, rearLeg: leg{-110, 0.7}, mood: braced},
	},
	look.Lariat: {
		limb: leadHand, share: ahead, whirls: true,
		wind:   key{y: -0.2, lean: 22, twist: 1, squash: 0.05, lead: arm{-100, 0.7, fist}, rear: arm{-20, 0.7, fist}, mood: braced},
		strike: key{y: 0.05, lean: -4, nod: -8, twist: -0.15, step: -0.3, rearLeg: leg{-128, 0.8}, lead: arm{8, 1, fist}, rear: arm{-188, 1, fist}, mood: Shout},
		follow: key{y: -0.12, lean: 16, nod: 14, lead: arm{-35, 0.92, fist}, rear: swung, mood: braced},
	},
	look.Cast: {
		limb: rearHand, share: middle, paired: xy(0.15, 0.8),
		wind:   key{x: -0.2, y: -0.14, lean: -4, nod: 8, twist: 0.1, lead: arm{-142, 0.95, open}, rear: arm{-135, 0.66, open}, mood: braced},
		strike: key{x: 0.12, y: -0.18, lean: 24, twist: 0.75, step: 0.2, slip: -0.14, lead: arm{8, 0.98, flat}, rear: arm{-6, 1, flat}, mood: Shout},
		follow: key{x: 0.08, y: -0.17, lean: 18, twist: 0.7, step: 0.2, slip: -0.14, lead: arm{10, 0.98, flat}, rear: arm{-8, 0.96, flat}, mood: braced},
	},
	look.Point: {
		limb: leadHand, share: middle,
		wind:   key{x: -0.08, lean: -10, nod: 8, twist: 0.5, lead: arm{55, 0.5, open}},
		strike: key{x: 0.04, y: -0.1, lean: 10, twist: -0.3, step: 0.2, slip: -0.1, lead: arm{0, 1, flat}, mood: Shout},
		follow: key{x: -0.05, y: -0.07, lean: -6, step: 0.2, slip: -0.1, lead: arm{24, 0.82, open}},
	},
	look.Gaze: {
		limb:   forehead,
		wind:   key{x: -0.06, y: 0.02, lean: -22, nod: -28, squash: -0.03, lead: arm{40, 0.55, open}, rear: arm{-200, 0.7, open}, mood: braced},
		strike: key{y: -0.26, lean: 58, nod: 0, twist: 0.3, step: 0.3, slip: -0.45, lead: arm{-205, 0.95, open}, rear: arm{-178, 0.98, open}, mood: Shout},
		follow: key{x: -0.12, y: -0.12, lean: 16, nod: -12, step: 0.3, slip: -0.35, lead: arm{-110, 0.85, open}, rear: flung, mood: braced},
	},
	look.Toss: {
		limb: rearHand, share: middle,
		wind:   key{x: -0.08, y: -0.12, lean: 20, nod: 10, twist: -0.2, lead: arm{-20, 0.8, open}, rear: arm{-155, 0.95, fist}},
		strike: key{x: 0.1, y: -0.2, lean: 26, nod: 8, twist: 0.9, step: 0.2, lead: swung, rear: arm{-40, 1, open}},
		follow: key{x: 0.08, y: -0.1, lean: 10, twist: 0.8, step: 0.2, lead: swung, rear: arm{5, 0.9, open}},
	},
	look.Grab: {
		limb: rearHand, share: xy(1, 0.7), paired: xy(0.8, 0.8),
		wind:   key{y: -0.04, lean: 6, lead: arm{20, 0.55, open}, rear: arm{-30, 0.5, open}},
		strike: key{x: 0.12, y: -0.08, lean: 22, twist: 0.7, step: 0.12, lead: arm{6, 0.92, open}, rear: arm{-10, 1, open}, mood: braced},
		follow: key{x: 0.16, y: -0.12, lean: 34, nod: 18, twist: 0.7, step: 0.12, lead: arm{-25, 0.62, fist}, rear: arm{-30, 0.66, fist}, mood: braced},
	},
	look.Slam: {
		limb: rearHand, share: xy(1, 0.6), paired: xy(0.7, 1.2),
		wind:   key{x: -0.06, y: 0.02, lean: -12, nod: -8, twist: -0.2, squash: -0.03, lead: arm{45, 0.95, open}, rear: arm{-205, 0.95, open}, mood: Shout},
		strike: key{x: 0.18, y: -0.16, lean: 30, twist: 0.75, step: 0.2, lead: arm{14, 0.98, open}, rear: arm{-14, 1, open}, mood: Shout},
		follow: key{x: 0.22, y: -0.24, lean: 46, nod: 26, twist: 0.8, step: 0.2, lead: arm{-35, 0.55, fist}, rear: arm{-35, 0.6, fist}, mood: braced},
	},
}
