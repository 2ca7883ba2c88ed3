// Package selection is the screen on which fighters and a stage are chosen. It
// starts no match, and knows nothing of rooms; see Owner.
package selection

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Side is one slot's choice of fighter.
type Side struct {
	Label string
	// Own is the devices of a player who chooses at the same time as another.
	// Sides without any are chosen in turn, by whoever is at the machine.
	Own    input.Navigator
	Remote bool // chosen at another machine
	Hidden bool // and not to be shown

	team    string
	fighter int
	colour  int
	locked  bool
	since   float64 // the last change, for animation
}

// Screens opens select screens, and remembers the last choice of a duel.
type Screens struct {
	Shell *shell.Shell
	Rules *sim.Rules
	Seed  func() uint32
	// Picks is where the next duel's cursors start.
	Picks sim.Setup
}

// Owner is what a choice is made for: a match on this machine, or an online room.
type Owner interface {
	// Show is called in every frame, to Set what is chosen elsewhere.
	Show(*Screen)
	// Take is called after the player's input, to read what they have chosen so far.
	Take(*Screen)
	// Leave is Back when there is no choice left to undo.
	Leave()
}

// Screen chooses the fighters and then the stage.
type Screen struct {
	// FixedStage leaves out the choice of stage.
	FixedStage bool
	// Dealt says that the fighters will be drawn at random, so there are none to choose.
	Dealt bool
	// Notes are lines about the match to come. OpenRules, if set, lets the player change its rules.
	Notes     []string
	OpenRules func()

	shell *shell.Shell
	rules *sim.Rules
	owner Owner
	title string
	sides []Side
	picks *sim.Setup

	stages []uint8 // on offer
	stage  int     // in the rules
	ready  bool
	enter  input.Navigator
	blurbs []string
	seed   func() uint32
}

var (
	randomKey = shell.NewShortcut(input.KeyR, input.PadY)
	rulesKey  = shell.NewShortcut(input.KeyTab, input.PadBack)
)

// Duel makes a select screen for one or two sides. With one, the second fighter
// of the set-up is for done to fill in.
func (g *Screens) Duel(title string, done func(sim.Setup), sides ...Side) *Screen {
	return g.Local(title, g.Rules.StagesFor(sim.ModeDuel), &g.Picks, done, sides)
}

// Local is Duel for any stages and number of sides. picks keeps the choice, and
// the set-up is otherwise a copy of it. The screen stays in the stack, ready to
// be used again.
func (g *Screens) Local(title string, stages []uint8, picks *sim.Setup, done func(sim.Setup), sides []Side) *Screen {
	return g.New(title, g.Rules, stages, picks, localOwner{g, done}, sides)
}

// New makes a select screen whose cursors start on picks.
func (g *Screens) New(title string, rules *sim.Rules, stages []uint8, picks *sim.Setup, owner Owner, sides []Side) *Screen {
	s := &Screen{
		shell: g.Shell, rules: rules, seed: g.Seed, title: title, owner: owner, sides: sides, picks: picks,
		stages: stages, stage: int(picks.Stage), enter: input.Navigator{Seat: input.MenuKeys},
	}
	s.stage = int(s.stages[s.stageAt()])
	for slot := range sides {
		sides[slot].fighter, sides[slot].colour = int(picks.Players[slot].Character), int(picks.Players[slot].Colour)
		if team := picks.Players[slot].Team; team != 0 {
			sides[slot].team = fight.TeamName(team)
		}
	}
	for i := range s.rules.Characters {
		s.blurbs = append(s.blurbs, look.DecodeFighter(s.rules.Characters[i].Look).Blurb)
	}
	return s
}

// stageAt returns the cursor's place among the stages on offer.
func (s *Screen) stageAt() int { return max(slices.Index(s.stages, uint8(s.stage)), 0) }

// choosing returns a side at this machine that is not settled, or -1. Players
// with devices of their own go first.
func (s *Screen) choosing() int {
	if own := slices.IndexFunc(s.sides, func(side Side) bool { return side.Own.Seat != 0 && !side.locked }); own >= 0 {
		return own
	}
	return slices.IndexFunc(s.sides, func(side Side) bool { return !side.Remote && !side.locked })
}

func (s *Screen) choosingStage() bool { return s.choosing() < 0 && !s.FixedStage && !s.ready }

// Set shows a side's choice.
func (s *Screen) Set(slot int, pick sim.Player, locked, hidden bool) {
	side := &s.sides[slot]
	if side.fighter != int(pick.Character) || side.locked != locked {
		side.since = s.shell.Seconds
	}
	side.fighter, side.colour, side.locked, side.Hidden = int(pick.Character), int(pick.Colour), locked, hidden
}

func (side *Side) pick() sim.Player {
	return sim.Player{Character: uint8(side.fighter), Colour: uint8(side.colour)}
}

// Sides returns how many there are.
func (s *Screen) Sides() int { return len(s.sides) }

// SetStage shows a stage that is chosen elsewhere.
func (s *Screen) SetStage(stage uint8) { s.stage = int(stage) }

// Choice returns where a side's cursor and the stage's are, and whether
// everything at this machine is settled.
func (s *Screen) Choice(slot int) (pick sim.Player, stage uint8, ready bool) {
	return s.sides[slot].pick(), uint8(s.stage), s.ready
}

// Scene has the art of the screen's own rules loaded, which may be a host's mods.
func (s *Screen) Scene() shell.Scene { return shell.Scene{Rules: s.rules, Music: audio.MenuMusic} }

func (s *Screen) Narrate() string {
	switch slot := s.choosing(); {
	case slot >= 0 && !s.Dealt:
		return s.sides[slot].Label + ": " + s.rules.Characters[s.sides[slot].fighter].Name + ". " + s.blurbs[s.sides[slot].fighter]
	case s.choosingStage():
		return "Stage: " + s.rules.Stages[s.stage].Name
	}
	return s.title
}

func (s *Screen) Run() { s.owner.Show(s) }

func (s *Screen) Update() {
	sh := s.shell
	switch slot := s.choosing(); {
	case s.OpenRules != nil && sh.Pressed(rulesKey):
		s.OpenRules()
		return
	case slot >= 0:
		s.chooseFighters(slot)
	case sh.Said.Has(input.Back):
		s.stepBack()
	case s.choosingStage():
		at, chosen := s.browse(s.stageAt(), len(s.stages), sh.Said, true, stageStrip)
		s.stage = int(s.stages[at])
		if s.ready = chosen; chosen {
			sh.Mixer.Play(audio.Ready)
		}
	}
	s.ready = s.choosing() < 0 && (s.ready || s.FixedStage)
	s.owner.Take(s)
}

func (s *Screen) chooseFighters(first int) {
	sh := s.shell
	common := sh.Said
	if s.sides[first].Own.Seat != 0 {
		// The arrows are the second player's here, but a click on a hint is anybody's.
		common = sh.SaidBy(&s.enter)&(input.Accept|input.Back) | sh.Clicked.Command
	}
	if common.Has(input.Back) {
		s.stepBack()
		return
	}
	for slot := range s.sides {
		side := &s.sides[slot]
		said := sh.SaidBy(&side.Own)
		if slot == first {
			said |= common
		}
		if side.locked && said.Has(input.Back) {
			side.locked = false
			sh.Mixer.Play(audio.Back)
		} else if !side.locked {
			s.chooseFighter(side, said, slot == first)
		}
	}
}

// chooseFighter gives the mouse and the shortcuts to the side that is first.
func (s *Screen) chooseFighter(side *Side, said input.Command, first bool) {
	sh, was, cast := s.shell, side.fighter, len(s.rules.Characters)
	switch {
	case s.Dealt:
		side.locked = said.Has(input.Accept) || first && sh.Pointer.Click
	case first && sh.Pressed(randomKey):
		side.fighter, side.locked = int(s.seed()%uint32(cast)), true
	default:
		side.fighter, side.locked = s.browse(was, cast, said, first, rosterStrip)
	}
	if by := said.Downward(); by != 0 {
		side.colour = menu.Wrap(side.colour+by, look.Colours)
		sh.Mixer.Play(audio.Move)
	}
	if side.locked {
		sh.Mixer.Play(audio.Ready)
	}
	if side.fighter != was || side.locked {
		side.since = sh.Seconds
	}
}

// browse moves a cursor along a strip, and reports whether its tile was chosen.
func (s *Screen) browse(at, count int, said input.Command, mouse bool, strip strip) (next int, chosen bool) {
	sh := s.shell
	next, chosen = menu.Wrap(at+said.Across(), count), said.Has(input.Accept)
	if mouse {
		next = menu.Wrap(next-sh.Pointer.Wheel-sh.Pointer.Swipe, count)
		for i := range count {
			// A strip that scrolls would slide away from under a hovering mouse.
			if box, shown := strip.tile(i, at, count); shown && (sh.Pointer.Clicked(box) || sh.Pointer.Over(box) && count <= strip.room) {
				next, chosen = i, chosen || sh.Pointer.Click
			}
		}
	}
	if next != at {
		sh.Mixer.Play(audio.Move)
	}
	return next, chosen
}

// stepBack undoes the last choice, or with none made leaves.
func (s *Screen) stepBack() {
	s.shell.Mixer.Play(audio.Back)
	if s.ready && !s.FixedStage {
		s.ready = false
		return
	}
	for slot := range slices.Backward(s.sides) {
		if side := &s.sides[slot]; side.locked && !side.Remote {
			side.locked = false
			return
		}
	}
	s.owner.Leave()
}

// localOwner hands on a choice once it is complete.
type localOwner struct {
	screens *Screens
	done    func(sim.Setup)
}

func (localOwner) Show(*Screen) {}

func (o localOwner) Leave() { o.screens.Shell.Pop() }

func (o localOwner) Take(s *Screen) {
	if !s.ready {
		return
	}
	picks := s.picks
	for slot := range s.sides {
		picks.Players[slot].Character, picks.Players[slot].Colour = uint8(s.sides[slot].fighter), uint8(s.sides[slot].colour)
		s.sides[slot].locked = false
	}
	picks.Stage, s.ready = uint8(s.stage), false
	setup := *picks
	setup.Players, setup.Seed = slices.Clone(picks.Players[:max(len(s.sides), 2)]), o.screens.Seed()
	o.done(setup)
}
