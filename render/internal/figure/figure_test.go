package figure

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

func eachFighter(t *testing.T, test func(t *testing.T, c *sim.Character)) {
	for _, c := range content.Builtin().Characters {
		t.Run(c.ID, func(t *testing.T) { test(t, &c) })
	}
}

// strikerSprites returns the sprites that a limb could be drawn with.
func strikerSprites(l limb, mood Mood) []int {
	side := func(s limb) int { return spriteLimbs + int(s)*limbSprites }
	switch l {
	case leadHand, rearHand:
		return []int{side(l) + spriteFist, side(l) + spriteOpenHand}
	case leadFoot, rearFoot:
		return []int{side(l-leadFoot) + spriteFoot}
	case rearKnee:
		return []int{side(rear) + spriteShin}
	case shoulder:
		return []int{side(rear) + spriteUpperArm}
	case belly:
		return []int{spriteTorso}
	}
	return []int{spriteHeads + int(mood)}
}

// misses plays a move with one figure, and lists the active frames on which its
// limb is not in the hitbox that the judge gives the move. It goes by the paint:
// the striking point must be in the box, on an opaque pixel of that limb's sprite.
func misses(f *Figure, sprites []Sprite, judge *sim.Character, index int, facing int8) (missed []string) {
	move := &judge.Moves[index]
	fighter := sim.Fighter{Facing: facing, Stance: move.Stance}
	var frame Frame
	f.Pose(&frame, &fighter, Moment{})
	fighter.Action, fighter.Move = sim.Attack, uint8(index)
	for half := 2; half < 2*int(move.Frames)+2; half++ {
		fighter.Frame = uint16(half / 2)
		for _, thrust := range move.Thrusts {
			if thrust.Has(fighter.Frame) {
				fighter.Vel = thrust.Vel.Facing(facing)
			}
		}
		if fighter.Vel.Y > 0 {
			fighter.Stance = sim.Airborne
		}
		f.Pose(&frame, &fighter, Moment{Fraction: float64(half%2) / 2, Clock: float64(half) / 2})
		live, inside := false, false
		for _, hit := range move.Hits {
			if box := hit.Box.At(fixed.Vec{}, facing); hit.Has(fighter.Frame) {
				live = true
				inside = inside || target{point(box.Min), point(box.Max)}.nearest(frame.Strike) == frame.Strike
			}
		}
		shown := &frame.memory.shown
		painted := slices.ContainsFunc(frame.Parts(), func(part Part) bool {
			sprite := sprites[part.Sprite]
			at := part.Transform.Undo(frame.Strike).Add(sprite.Pivot)
			return slices.Contains(strikerSprites(shown.limb, shown.mood), part.Sprite) && sprite.Image.RGBAAt(int(at.X), int(at.Y)).A > 200
		})
		if live && (!inside || !painted || !frame.Striking) {
			missed = append(missed, fmt.Sprintf("frame %.1f at %.0f (inside %t, painted %t)", float64(half)/2, frame.Strike, inside, painted))
		}
	}
	return missed
}

func TestTheStrikingLimbIsInsideTheActiveHitbox(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		f := New(c)
		sprites := f.Paint(0, 1)
		for i := range c.Moves {
			for _, facing := range []int8{1, -1} {
				if missed := misses(f, sprites, c, i, facing); missed != nil {
					t.Errorf("%s, facing %d: %v", c.Moves[i].ID, facing, missed)
				}
			}
		}
	})
}

func TestALimbThatIsAimedElsewhereIsCaught(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		f := New(c)
		sprites := f.Paint(0, 1)
		judge := *c
		judge.Moves = slices.Clone(c.Moves)
		for i := range judge.Moves {
			move := &judge.Moves[i]
			move.Hits = slices.Clone(move.Hits)
			for h := range move.Hits {
				box := &move.Hits[h].Box
				*box = box.Add(fixed.Vec{Y: box.Max.Y - box.Min.Y})
			}
			if len(move.Hits) > 0 && misses(f, sprites, &judge, i, 1) == nil {
				t.Errorf("%s passed with its hitbox raised by its own height", move.ID)
			}
		}
	})
}

func TestEveryPoseAndNoneReachesEveryHitbox(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		sprites := New(c).Paint(0, 1)
		c.Moves = slices.Clone(c.Moves)
		for _, pose := range append([]look.Pose{""}, look.AllPoses...) {
			for i := range c.Moves {
				c.Moves[i].Pose = string(pose)
			}
			f := New(c)
			for i := range c.Moves {
				if missed := misses(f, sprites, c, i, 1); missed != nil {
					t.Errorf("%s as %q: %v", c.Moves[i].ID, pose, missed[0])
				}
			}
		}
	})
}

func TestAMoveWithNoPoseGetsOneFromItsHitbox(t *testing.T) {
	f := New(&sim.Character{Bodies: [3]sim.Body{{Hurtbox: fixed.Box{Max: fixed.Vec{Y: fixed.Int(170)}}}}})
	at := func(height int32, stance sim.Stance, kind sim.HitKind, weight sim.Weight) sim.Move {
		box := fixed.Box{Min: fixed.Vec{Y: fixed.Int(height - 10)}, Max: fixed.Vec{X: fixed.Int(90), Y: fixed.Int(height + 10)}}
		return sim.Move{Stance: stance, Hits: []sim.Hit{{Kind: kind, Box: box, Impact: sim.Impact{Weight: weight}}}}
	}
	for want, move := range map[look.Pose]sim.Move{
		look.Jab:      at(120, sim.Standing, sim.Strike, sim.WeightLight),
		look.Straight: at(120, sim.Standing, sim.Strike, sim.WeightHeavy),
		look.Uppercut: at(180, sim.Standing, sim.Strike, sim.WeightHeavy),
		look.Kick:     at(70, sim.Standing, sim.Strike, sim.WeightHeavy),
		look.Sweep:    at(15, sim.Crouching, sim.Strike, sim.WeightHeavy),
		look.LowKick:  at(15, sim.Crouching, sim.Strike, sim.WeightLight),
		look.DiveKick: at(15, sim.Airborne, sim.Strike, sim.WeightHeavy),
		look.Grab:     at(90, sim.Standing, sim.CommandGrab, sim.WeightHeavy),
		look.Point:    at(120, sim.Standing, sim.Beam, sim.WeightHeavy),
		look.Cast:     {Fires: []sim.Fire{{Frame: 9}}},
	} {
		if got := f.poseOf(&move); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAWalkingFootIsAlwaysPlantedAndNeverSlides(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		f := New(c)
		for action, speed := range map[sim.Action]fixed.Num{sim.Walk: c.Walk, sim.WalkBack: -c.WalkBack} {
			fighter := sim.Fighter{Action: action, Facing: 1, Vel: fixed.Vec{X: speed}}
			var frame Frame
			var before [2]vec
			still := 0
			const frames = 240
			for clock := range frames {
				fighter.Pos.X += speed
				f.Pose(&frame, &fighter, Moment{Clock: float64(clock)})
				for side, foot := range frame.Feet {
					foot = foot.Add(point(fighter.Pos))
					if foot.Sub(before[side]).Len() < 0.05 {
						still++
					}
					before[side] = foot
				}
			}
			// The rest are the frames in which the feet change over.
			if still < frames*85/100 {
				t.Errorf("%s: a foot stood still on only %d of %d frames", action, still, frames)
			}
		}
	})
}

func TestACrouchIsAboutAsLowAsItsHurtbox(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		f := New(c)
		if share := f.height(&f.crouch) * f.scale / c.Bodies[sim.Crouching].Hurtbox.Max.Y.Float(); share < 0.9 || share > 1.1 {
			t.Errorf("the crown is at %.2f of the hurtbox's height", share)
		}
	})
}

func TestAFrameForgetsWhenTheClockJumps(t *testing.T) {
	f := New(&content.Builtin().Characters[0])
	for _, clock := range []float64{10, 5000} {
		var used, fresh Frame
		f.Pose(&used, &sim.Fighter{Action: sim.Knockdown, Facing: -1}, Moment{Clock: 100})
		for _, frame := range []*Frame{&used, &fresh} {
			f.Pose(frame, &sim.Fighter{Facing: 1}, Moment{Clock: clock})
		}
		if !slices.Equal(used.Parts(), fresh.Parts()) {
			t.Errorf("at %v the last drawing still shows", clock)
		}
	}
}

// sound reports what is wrong with a frame, if anything.
func sound(frame *Frame, sprites int) error {
	for _, part := range frame.Parts() {
		m := part.Transform
		if part.Sprite >= sprites || !(math.Abs(m.A)+math.Abs(m.B)+math.Abs(m.C)+math.Abs(m.D) < 8) || !(m.Origin().Len() < 400) {
			return fmt.Errorf("part %+v is wild", part)
		}
	}
	return nil
}

func TestAMatchIsDrawnSoundlyAndWithoutAllocating(t *testing.T) {
	rules := content.Builtin()
	seen := map[sim.Action]bool{}
	for index := range rules.Characters {
		state, err := sim.NewState(rules, sim.Duel(uint8(index), uint8(index)))
		if err != nil {
			t.Fatal(err)
		}
		f := New(&rules.Characters[index])
		sprites := len(f.Paint(0, 0.2))
		bots := []*bot.Bot{bot.New(rules, 0, 1, bot.Hard), bot.New(rules, 1, 2, bot.Hard)}
		var scratch sim.Scratch
		var frames [2]Frame
		inputs := make([]sim.Input, 2)
		allocations := alloctest.Count(func() {
			for range 3000 {
				inputs[0], inputs[1] = bots[0].Input(state), bots[1].Input(state)
				sim.Step(rules, state, inputs, &scratch)
				for slot := range frames {
					f.Pose(&frames[slot], &state.Fighters[slot], Moment{Fraction: 0.5, Clock: float64(state.Frame)})
					if err := sound(&frames[slot], sprites); err != nil {
						t.Fatalf("frame %d, %s: %v", state.Frame, state.Fighters[slot].Action, err)
					}
					seen[state.Fighters[slot].Action] = true
				}
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", rules.Characters[index].ID, allocations)
		}
	}
	if len(seen) < 15 {
		t.Errorf("the matches showed only %v", seen)
	}
}

func TestEveryActionLooksUnlikeTheOthers(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		f := New(c)
		throw := slices.IndexFunc(c.Moves, func(m sim.Move) bool { return len(m.Hits) > 0 && m.Hits[0].Kind.IsThrow() })
		poses := map[pose]sim.Action{}
		for action := range sim.ActionCount {
			fighter := sim.Fighter{Action: action, Facing: 1, Frame: 5, Stun: 20, Health: 1, Move: uint8(throw)}
			if action == sim.Crouch {
				fighter.Stance = sim.Crouching
			}
			var frame Frame
			f.Pose(&frame, &fighter, Moment{})
			if other, same := poses[frame.memory.shown]; same {
				t.Errorf("%s looks like %s", action, other)
			}
			poses[frame.memory.shown] = action
		}
	})
}

// dressed returns a fighter whose look takes the nth word of each list, with
// each list turned by its own multiple of step.
func dressed(n, step, size int) *sim.Character {
	l := look.Fighter{
		Build: look.AllBuilds[n%4], Stance: look.AllStances[(n+step)%4], Head: look.AllHeads[(n+2*step)%4],
		Hair: look.AllHair[(n+3*step)%4], Top: look.AllTops[(n+step)%4], Legs: look.AllLegs[step%4],
		Hands: look.AllHands[(n+3*step)%4], Feet: look.AllFeet[(2*n+step)%4],
		Extras: look.AllExtras[:(n+step)%2*len(look.AllExtras)],
		Size:   look.Size{Head: size, Chest: size, Arms: size, Legs: size, Hands: size, Feet: size},
	}
	c := content.Builtin().Characters[0]
	c.Look = l.Encode()
	return &c
}

func TestAnyMixOfWordsIsPaintedWhole(t *testing.T) {
	for i := range 32 {
		c := dressed(i, i/4, []int{look.MinSize, look.MaxSize}[i/16])
		f := New(c)
		sprites := f.Paint(i%Palettes, 0.8)
		var frame Frame
		f.Pose(&frame, &sim.Fighter{Facing: 1}, Moment{})
		if err := sound(&frame, len(sprites)); err != nil {
			t.Fatalf("%s: %v", c.Look, err)
		}
		for _, part := range frame.Parts() {
			if size := sprites[part.Sprite].Image.Rect.Size(); min(size.X, size.Y) < 4 {
				t.Errorf("%s: sprite %d is blank", c.Look, part.Sprite)
			}
		}
		for index := range sprites {
			if cutOff(f.paintCanvas(index, f.palette(0), 0.8).Image) {
				t.Errorf("%s: sprite %d runs off its canvas", c.Look, index)
			}
		}
	}
}

func cutOff(canvas *image.RGBA) bool {
	last := canvas.Rect.Max.Sub(image.Pt(1, 1))
	for i := range max(last.X, last.Y) {
		if max(canvas.RGBAAt(i, 0).A, canvas.RGBAAt(i, last.Y).A, canvas.RGBAAt(0, i).A, canvas.RGBAAt(last.X, i).A) > 128 {
			return true
		}
	}
	return false
}

func TestFourPlayersOfOneFighterWearDifferentColours(t *testing.T) {
	grey := sim.Character{ID: "grey", Look: look.Fighter{Palettes: []look.Palette{{Top: "#808080", Legs: "#404040", Accent: "#c0c0c0"}}}.Encode()}
	for _, c := range append([]sim.Character{grey}, content.Builtin().Characters...) {
		f := New(&c)
		for i := range Palettes {
			for j := range i {
				a, b := f.palette(i), f.palette(j)
				if gap := distance(a.top, b.top) + distance(a.legs, b.legs) + distance(a.accent, b.accent); gap < 120 {
					t.Errorf("%s: palettes %d and %d are only %.0f apart", c.ID, j, i, gap)
				}
			}
		}
	}
}

func TestEachMoodHasItsOwnPortrait(t *testing.T) {
	eachFighter(t, func(t *testing.T, c *sim.Character) {
		faces := map[string]bool{}
		for mood := range moodCount {
			portrait := New(c).Portrait(0, mood, 64)
			if faces[string(portrait.Pix)] || portrait.RGBAAt(32, 32).A != 255 {
				t.Errorf("mood %d is blank, or like another", mood)
			}
			faces[string(portrait.Pix)] = true
		}
	})
}

func BenchmarkPaint(b *testing.B) {
	for _, c := range content.Builtin().Characters {
		b.Run(c.ID, func(b *testing.B) {
			for b.Loop() {
				New(&c).Paint(0, 3)
			}
		})
	}
}

func BenchmarkPoseOfAStrike(b *testing.B) {
	c := &content.Builtin().Characters[0]
	f, fighter := New(c), sim.Fighter{Action: sim.Attack, Facing: 1, Frame: c.Moves[0].Active().From}
	var frame Frame
	for b.Loop() {
		f.Pose(&frame, &fighter, Moment{})
	}
}

func distance(a, b paint.Colour) float64 {
	return math.Abs(float64(a.R)-float64(b.R)) + math.Abs(float64(a.G)-float64(b.G)) + math.Abs(float64(a.B)-float64(b.B))
}
