package figure

import "github.com/backstep-game/backstep/internal/game/look"

// stance is the part of a fighter's acting that is their own.
type stance struct {
	guard   pose
	period  float64 // of the idle, in frames
	bounce  float64 // of the hips, in legs
	sway    float64
	flips   bool // somersaults in a forward or backward jump
	arrival arrival
	victory [2]key // gathering, and the pose that is held
}

var stances = map[look.Stance]*stance{
	look.Boxer: {
		guard: pose{
			hip: xy(0, 0.86), feet: [2]vec{{X: 0.4}, {X: -0.46}}, lean: 9, nod: 3,
			arms: [2]arm{{4, 0.56, fist}, {-30, 0.5, fist}},
		},
		period: 36, bounce: 0.035, sway: 0.02, flips: true,
		victory: [2]key{
			{y: -0.14, lean: 22, nod: 20, squash: 0.04, lead: arm{-30, 0.4, fist}, rear: arm{-70, 0.55, fist}},
			{y: 0.09, lean: -9, nod: -8, twist: -0.2, step: -0.1, slip: 0.12, lead: arm{58, 1.12, fist}, rear: arm{-92, 0.62, fist}, mood: Happy},
		},
	},
	look.Prowler: {
		guard: pose{
			hip: xy(-0.06, 0.72), feet: [2]vec{{X: 0.52}, {X: -0.62}}, lean: 27, nod: 2,
			arms: [2]arm{{-14, 0.74, open}, {-158, 0.82, open}},
		},
		period: 54, bounce: 0.03, sway: 0.05, flips: true, arrival: leapsIn,
		victory: [2]key{
			{y: -0.12, lean: 30, nod: 25, turn: -360, lead: arm{-80, 0.6, open}, rear: arm{-60, 0.6, open}},
			{y: 0.27, lean: -12, nod: -6, slip: 0.56, leadLeg: leg{-68, 0.56}, lead: arm{42, 0.9, flat}, rear: arm{-165, 0.95, open}, mood: Happy},
		},
	},
	look.Wrestler: {
		guard: pose{
			hip: xy(-0.06, 0.86), feet: [2]vec{{X: 0.5}, {X: -0.55}}, lean: 10, nod: 2,
			arms: [2]arm{{-34, 0.64, fist}, {-74, 0.82, fist}},
		},
		period: 78, bounce: 0.03, sway: 0.02, arrival: dropsIn,
		victory: [2]key{
			{y: -0.15, lean: 26, nod: 15, squash: 0.05, lead: arm{-85, 0.8, fist}, rear: arm{-60, 0.8, fist}},
			{y: 0.05, lean: -12, nod: -14, twist: -0.15, lead: arm{48, 0.8, fist}, rear: arm{-100, 0.66, fist}, mood: Happy},
		},
	},
	look.Wader: {
		guard: pose{
			hip: xy(-0.08, 0.8), feet: [2]vec{{X: 0.46}, {X: -0.34}}, lean: 14, nod: 4,
			arms: [2]arm{{16, 0.6, open}, {-62, 0.5, open}},
		},
		period: 120, bounce: 0.022, sway: 0.04, arrival: dropsIn,
		victory: [2]key{
			{y: -0.1, lean: 24, nod: 18, lead: arm{-50, 0.6, open}, rear: arm{-70, 0.6, open}},
			{y: 0.18, lean: -2, nod: 4, slip: 0.32, leadLeg: leg{-62, 0.5}, lead: arm{24, 0.94, open}, rear: arm{-204, 0.94, open}, mood: Happy},
		},
	},
	look.Dancer: {
		guard: pose{
			hip: xy(0.04, 0.93), feet: [2]vec{{X: 0.36}, {X: -0.2}}, lean: -6, nod: 6,
			arms: [2]arm{{-8, 0.72, open}, {-140, 0.86, open}},
		},
		period: 44, bounce: 0.022, sway: 0.07, flips: true, arrival: leapsIn,
		victory: [2]key{
			{y: -0.08, lean: 8, turn: -360, lead: arm{70, 0.7, open}, rear: arm{110, 0.7, open}},
			{y: 0.03, lean: -16, nod: -14, twist: -0.2, step: 0.16, slip: 0.1, lead: arm{40, 1.02, open}, rear: arm{-218, 1.02, open}, mood: Happy},
		},
	},
	look.Upright: {
		guard: pose{
			hip: xy(0, 0.955), feet: [2]vec{{X: 0.3}, {X: -0.22}}, lean: -3, nod: 4,
			arms: [2]arm{{-32, 0.62, open}, {-100, 0.72, fist}},
		},
		period: 96, bounce: 0.012, sway: 0.02, arrival: stridesIn,
		victory: [2]key{
			{y: 0.02, lean: -10, nod: -12, lead: arm{50, 0.95, open}},
			{x: -0.16, y: -0.05, lean: 44, nod: 22, twist: 0.1, step: 0.12, lead: arm{22, 0.98, open}, rear: arm{-35, 0.42, open}, mood: Happy},
		},
	},
}
