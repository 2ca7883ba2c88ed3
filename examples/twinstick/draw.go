package main

import (
	"fmt"
	"math"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
	"github.com/backstep-game/backstep/fixed"
)

// Drawing only reads the world, and keeps nothing from frame to frame, so a
// rollback needs no care here. It may use floats freely.

var (
	white, pale, danger = tint{1, 1, 1, 1}, tint{0.6, 0.82, 0.92, 1}, tint{1, 0.35, 0.3, 1}

	seatTints = [rules.Seats]tint{
		{1, 0.85, 0.25, 1}, {0.3, 0.95, 1, 1}, {0.55, 1, 0.45, 1}, {1, 1, 1, 1},
		{1, 0.65, 0.4, 1}, {0.55, 0.65, 1, 1}, {1, 0.75, 0.9, 1}, {0.4, 1, 0.8, 1},
	}
	speciesTints = map[rules.Species]tint{
		rules.Jelly: {1, 0.45, 0.9, 1}, rules.Fry: {1, 0.5, 0.35, 1}, rules.Eel: {0.75, 0.9, 0.2, 1},
		rules.Urchin: {0.7, 0.45, 1, 1}, rules.Puffer: {1, 0.65, 0.2, 1}, rules.Angler: {1, 0.3, 0.42, 1},
	}
	lootTints = map[rules.Loot]tint{rules.Pearl: {0.8, 0.92, 1, 1}, rules.Patch: {0.4, 1, 0.55, 1}, rules.Barrel: {0.4, 0.85, 1, 1}, rules.Charge: {1, 0.9, 0.5, 1}}
)

func place(v fixed.Vec) pose          { return at(v.X.Float(), v.Y.Float()) }
func radians(a fixed.Angle) float64   { return float64(a) * math.Pi / 32768 }
func scatter(n int, salt int) float64 { return float64(fixed.Noise(uint32(n*64+salt+1))) / (1 << 32) }

// ahead returns the pose that lies a distance away, in the direction of p's angle.
func (p pose) ahead(distance float64) pose {
	p.x, p.y = p.x+distance*math.Cos(p.angle), p.y+distance*math.Sin(p.angle)
	return p
}

// drawSea draws the backdrop, and the specks that sink through it.
func (c *canvas) drawSea(seconds float64) {
	c.screen.DrawImage(c.sea, nil)
	for i := range 70 {
		nearness := 0.3 + 0.7*scatter(i, 0)
		x, y := screenWidth*scatter(i, 1)+12*math.Sin(seconds/2+float64(i)), math.Mod(screenHeight*scatter(i, 2)+14*nearness*seconds, screenHeight)
		c.draw(c.spark, at(x, y).scaled(0.4*nearness), pale.faded(0.6*nearness))
	}
}

func (c *canvas) drawWorld(w *rules.World) {
	for _, p := range w.Pickups.All() {
		if p.Life > 2*rules.Second || p.Life%12 < 8 {
			c.draw(c.loot[p.Loot], place(p.Pos).scaled(1+0.1*math.Sin(float64(p.Life)/8)), lootTints[p.Loot])
		}
	}
	for _, creature := range w.Creatures.All() {
		c.drawCreature(&creature)
	}
	for _, s := range w.Torpedoes.All() {
		c.draw(c.torpedo, place(s.Pos).turned(math.Atan2(s.Vel.Y.Float(), s.Vel.X.Float())), seatTints[s.Seat])
	}
	for _, b := range w.Bursts.All() {
		c.drawBurst(&b)
	}
	for seat, ship := range w.Ships {
		if ship.Aboard {
			c.drawShip(&ship, seatTints[seat], int(w.Frame))
		}
	}
	for _, s := range w.Spines.All() {
		c.draw(c.spine, place(s.Pos), danger)
	}
}

func (c *canvas) drawCreature(creature *rules.Creature) {
	p, t, awake := place(creature.Pos).turned(radians(creature.Heading)), speciesTints[creature.Species], float64(creature.Age)/rules.WakeFrames
	p.mirrored = math.Cos(p.angle) < 0
	if awake < 1 {
		c.draw(c.ring, p.scaled((3-2*awake)*creature.Species.Radius().Float()/64), t.faded(awake))
	}
	if creature.Flash > 0 || creature.Coiled() && creature.Age%8 < 4 {
		t = white
	}
	c.draw(c.creatures[creature.Species][creature.Beat(6*poses)/6], p, t.faded(awake))
	if creature.Species == rules.Angler {
		c.drawPips(at(p.x, p.y+62), int(creature.Health*12/rules.Angler.Health())+1, 13, t)
	}
}

func (c *canvas) drawShip(ship *rules.Ship, t tint, frame int) {
	p := place(ship.Pos)
	if !ship.Afloat() {
		c.draw(c.ring, p.scaled(rules.RepairRange.Float()/64), t.faded(0.35))
		c.draw(c.ring, p.scaled(rules.RepairRange.Float()/64*float64(ship.Repair)/rules.RepairFrames), t)
		c.draw(c.ship, p.turned(2.6), t.faded(0.55))
		c.write("SOS", at(p.x, p.y-28).scaled(0.6), t.faded(float64(frame/20%2)))
		return
	}
	for i := range 6 { // The wake.
		age := math.Mod(float64(frame)/20+float64(i)/6, 1)
		c.draw(c.spark, at(p.x-ship.Vel.X.Float()*age*12, p.y-ship.Vel.Y.Float()*age*12+10*(scatter(i, 0)-0.5)-14*age).scaled(0.6), pale.faded(1-age))
	}
	aim := p.turned(radians(ship.Aim))
	c.draw(c.beam, aim.ahead(76), t)
	if ship.Shield > 0 {
		c.draw(c.ring, p.scaled(0.42), t.faded(float64(ship.Shield)/30))
	}
	if p.angle = ship.Vel.Y.Float() / 16; ship.Aim.Cos() < 0 {
		p.angle, p.mirrored = math.Pi-p.angle, true
	}
	c.draw(c.ship, p, t)
}

func (c *canvas) drawBurst(b *rules.Burst) {
	p, t, age := place(b.Pos), speciesTints[b.Species], float64(b.Age)/rules.BurstFrames
	if b.OfShip {
		t = white
	}
	reach := b.Radius.Float() * (1 - (1-age)*(1-age)*(1-age))
	c.draw(c.ring, p.scaled(reach/64), t.faded(0.7*(1-age)))
	for i := range 10 {
		c.draw(c.spark, p.turned(2*math.Pi*scatter(i, int(b.Radius.Int()))).ahead(reach*(0.6+scatter(i, 1))), t.faded(2-2*age))
	}
}

func (c *canvas) drawHUD(w *rules.World, labels [rules.Seats]string) {
	c.write(fmt.Sprintf("WAVE %d/%d", w.Wave, rules.Waves), at(70, 20).scaled(0.8), pale)
	c.write(fmt.Sprintf("%07d", w.Score), at(screenWidth/2, 20), white)
	aboard, _ := w.Crew()
	x := screenWidth/2 - 58*float64(aboard-1)
	for seat, ship := range w.Ships {
		if !ship.Aboard {
			continue
		}
		c.write(labels[seat], at(x, screenHeight-34).scaled(0.65), seatTints[seat])
		c.drawPips(at(x-16, screenHeight-16), int(ship.Hull), rules.MaxHull, seatTints[seat])
		for i := range int(ship.Bombs) {
			c.draw(c.loot[rules.Charge], at(x+18+12*float64(i), screenHeight-16).scaled(0.55), seatTints[seat])
		}
		if ship.Surfacing > 0 && w.Outcome == rules.Diving {
			c.write("SURFACING", at(screenWidth/2, 60), seatTints[seat])
		}
		x += 116
	}
	switch {
	case w.Outcome != rules.Diving:
		headline := map[rules.Outcome]string{rules.Won: "THE SEA IS CALM", rules.Sunk: "ALL HANDS LOST", rules.Surfaced: "SURFACED"}[w.Outcome]
		c.write(headline, at(screenWidth/2, 170).scaled(2), white)
	case w.Lull > 0:
		c.write(fmt.Sprint("WAVE ", w.Wave), at(screenWidth/2, 130).scaled(2), white.faded(float64(w.Lull)/40))
	}
}

// drawPips centres a row of lamps, of which the first few are lit.
func (c *canvas) drawPips(p pose, lit, all int, t tint) {
	for i := range all {
		if i == lit {
			t = t.faded(0.25)
		}
		c.draw(c.pip, at(p.x+9*(float64(i)-float64(all-1)/2), p.y), t)
	}
}

func (c *canvas) drawTitle(seconds float64) {
	c.write("UNDERTOW", at(screenWidth/2, 110).scaled(2.6), white)
	for i, species := range []rules.Species{rules.Fry, rules.Jelly, rules.Eel, rules.Puffer, rules.Urchin} {
		c.draw(c.creatures[species][int(10*seconds)%poses], at(580-78*float64(i), 200+8*math.Sin(2*seconds+float64(i))), speciesTints[species])
	}
	c.drawShip(&rules.Ship{Aboard: true, Hull: 1, Pos: fixed.Vec{X: fixed.Int(680), Y: fixed.Int(200)}, Vel: fixed.Vec{X: fixed.Int(4)}}, seatTints[0], int(60*seconds))
	for i, line := range []string{
		"           move        fire          dash          bomb       ",
		"player 1   W A S D     left click    Space         right click",
		"player 2   arrows      I J K L       right Shift   U          ",
		"gamepad    left stick  right stick   left bumper   right bumper",
		"Stay by a wreck to repair it. Hold Esc to end the dive.",
	} {
		c.write(fmt.Sprintf("%-63s", line), at(screenWidth/2, 390+22*float64(i)).scaled(0.7), pale)
	}
}
