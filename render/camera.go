package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/scenery"
)

const (
	closeZoom  = 1.42 // screen units to a stage unit, when the fighters are near
	dramaZoom  = 1.6  // for a KO or a super
	arenaZoom  = 0.9  // the nearest in an arena
	endRoom    = 40   // stage units that show past a stage's end
	cornerRoom = 125  // and in a duel, where the HUD's words come in beside whoever is cornered
	sideRoom   = 150  // stage units kept in view beside the outermost fighters
	headRoom   = 185  // and above the highest one's feet
	ceiling    = 58   // on the screen; a jump may pass behind the HUD
	lowestLine = 522  // on the screen, for the lowest fighter's feet
)

// extent returns the corners of the box around the feet of everyone who must be seen.
func (v *View) extent() (lo, hi paint.Pt) {
	lo, hi = pt(math.Inf(1), math.Inf(1)), pt(math.Inf(-1), math.Inf(-1))
	for slot := range v.state.Slots() {
		if !v.gone(slot) {
			lo, hi = enclose(lo, hi, v.actors[slot].pos)
		}
	}
	if lo.X > hi.X {
		return paint.Pt{}, paint.Pt{}
	}
	return lo, hi
}

func enclose(lo, hi, p paint.Pt) (paint.Pt, paint.Pt) {
	return pt(min(lo.X, p.X), min(lo.Y, p.Y)), pt(max(hi.X, p.X), max(hi.Y, p.Y))
}

// duelShot returns the best view of fighters on a floor, and whether to hurry there.
func (v *View) duelShot(lo, hi paint.Pt, half float64) (scenery.Camera, bool) {
	most := closeZoom
	if v.superBy() >= 0 || v.state.Slowed(v.rules) && v.settled() {
		most = dramaZoom
	}
	if v.show.strength > 0 && v.superBy() < 0 {
		most = v.show.zoom
	}
	// The whole stage's width is as far as it needs to pull back, unless height calls for more.
	zoom := max(ui.Width/(hi.X-lo.X+2*sideRoom), ui.Width/(2*half))
	zoom = min(zoom, most, (lowestLine-ceiling)/(hi.Y+headRoom))
	return scenery.Camera{X: (lo.X + hi.X) / 2, Zoom: zoom, Floor: max(scenery.FloorLine, ceiling+(hi.Y+headRoom)*zoom)}, most != closeZoom
}

// arenaShot returns the best view of an arena. It is loose, because players
// need to see the ledges and pickups around them.
func (v *View) arenaShot(lo, hi paint.Pt, half float64) scenery.Camera {
	const top, bottom, around, above, below = 64, 512, 250, 235, 90
	for slot, f := range v.state.Slots() {
		// Pull back for someone who is about to return, wherever that will be.
		if f.Health <= 0 && !v.gone(slot) && v.state.Phase == sim.Fight {
			for _, spawn := range v.rules.Stages[v.state.Stage].Spawns {
				lo, hi = enclose(lo, hi, point(spawn))
			}
		}
	}
	left, right, foot := max(lo.X-around, -half), min(hi.X+around, half), max(0, lo.Y-below)
	height := hi.Y + above - foot
	zoom := min(arenaZoom, ui.Width/(right-left), (bottom-top)/height)
	spare := (bottom-top)/zoom - height
	return scenery.Camera{X: (left + right) / 2, Zoom: zoom, Floor: bottom + max(0, foot-spare)*zoom}
}

// follow moves the camera toward a view of every fighter.
func (v *View) follow(elapsed float64, cut bool) {
	lo, hi := v.extent()
	half := v.rules.Stages[v.state.Stage].HalfWidth.Float()
	goal, hurry := v.duelShot(lo, hi, half)
	roof := 0.0
	switch {
	case v.has(sim.Platforming):
		half += endRoom
		goal, hurry, roof = v.arenaShot(lo, hi, half), false, 40
	case v.settled(): // a KO in the corner is worth a look past the stage's end
		half += 170
	default:
		half += cornerRoom
	}
	cam := &v.camera
	if cut {
		*cam = goal
	}
	// Pulling back is quick, so that nobody is lost; closing in can take its time.
	rate := 0.14
	if goal.Zoom > cam.Zoom && !hurry {
		rate = 0.035
	}
	if v.has(sim.Platforming) {
		elapsed *= 0.4 // four people jumping would make it seasick
	}
	cam.Zoom += (goal.Zoom - cam.Zoom) * approach(rate, elapsed)
	cam.X += (goal.X - cam.X) * approach(0.14, elapsed)
	cam.Floor += (goal.Floor - cam.Floor) * approach(0.18, elapsed)

	// Whatever the easing, even after a Backstep, everyone is on the screen.
	const edge = 40
	cam.Zoom = min(cam.Zoom, ui.Width/(hi.X-lo.X+2*edge))
	cam.Zoom = min(cam.Zoom, (ui.Height-10-roof)/(hi.Y-lo.Y+headRoom*0.7))
	cam.Floor = max(roof+(hi.Y+headRoom*0.7)*cam.Zoom, min(cam.Floor, ui.Height-10+lo.Y*cam.Zoom))
	reach := ui.Width / 2 / cam.Zoom
	cam.X = max(hi.X+edge-reach, min(cam.X, lo.X-edge+reach))
	room := max(0, half-reach)
	cam.X = max(-room, min(cam.X, room))
}

// shift returns as much of Shift as leaves the rightmost fighter whole on the screen.
func (v *View) shift() float64 {
	const body = 70 // stage units
	_, hi := v.extent()
	return max(0, min(v.Shift, ui.Width-v.camera.World().Apply(pt(hi.X+body, 0)).X))
}

// shake returns how far the picture is thrown by recent blows.
func (v *View) shake() (x, y float64) {
	if v.ReduceShake {
		return 0, 0
	}
	for i := range v.effects.live() {
		e := &v.effects.list[i]
		var across, down float64
		switch e.Kind {
		case sim.EventHit:
			across = [3]float64{1.5, 4, 8}[e.Weight]
			down = across / 2
		case sim.EventBlock, sim.EventArmour, sim.EventClash, sim.EventBreak:
			across = 1 + float64(e.Weight)
		case sim.EventSlam, sim.EventShock:
			across, down = 3, 12
		case sim.EventBlast, sim.EventRail:
			across, down = 3, 5
		case sim.EventFall:
			down = 4
		case sim.EventKO:
			across, down = 12, 8
		}
		left := paint.Clamp(1-e.age/13) * e.strength()
		x += across * left * left * math.Cos(e.age*2.1) * float64(e.Facing)
		y += down * left * left * math.Sin(e.age*2.7+1)
	}
	if v.has(sim.Weapons) { // where there is always something to shake it
		x, y = x/3, y/3
	}
	return max(-scenery.Margin, min(x, scenery.Margin)), max(-scenery.Margin, min(y, scenery.Margin))
}
