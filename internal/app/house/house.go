// Package house is the screen that sets house rules: of a duel on this machine, of
// a room or of a group. It only edits them, and hands them back.
package house

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// Rules are all that the screen sets.
type Rules struct {
	evening.Rules
	Format match.Format
}

// Form says how the screen is used.
type Form struct {
	Title, Verb string
	// Online offers what needs two machines, and AnyMode a choice of mode.
	Online, AnyMode bool
	// Done is called once the screen has closed by its Verb.
	Done func(Rules)
}

// rotations has the name of each, and what it does.
var rotations = map[evening.Rotation][2]string{
	evening.WinnerStays:   {"Winner stays", "The winner fights whoever is next in the queue."},
	evening.LoserStays:    {"Loser stays", "The loser gets another go, against whoever is next."},
	evening.RoundRobin:    {"Round robin", "Everyone fights everyone else, and then again."},
	evening.SingleBracket: {"Bracket", "A knockout between all who are in the queue."},
	evening.DoubleBracket: {"Double bracket", "A knockout in which it takes two losses to be out."},
}

// Summary words the rules in one line.
func (r Rules) Summary() string { return strings.Join(r.parts(), separator) }

// Lines words them in one or two short ones.
func (r Rules) Lines() (lines []string) {
	for parts := range slices.Chunk(r.parts(), 3) {
		lines = append(lines, strings.Join(parts, separator))
	}
	return lines
}

const separator = "  ·  "

func (r Rules) parts() (parts []string) {
	if r.Group() {
		parts = append(parts, rotations[r.Rotation][0])
	}
	if r.FirstTo > 1 || r.FirstTo == 1 && !r.Group() {
		parts = append(parts, fmt.Sprintf("first to %d", r.FirstTo))
	}
	parts = append(parts, r.goal()+" to win", fmt.Sprintf("%d s", r.Format.Setup(0, nil).RoundSeconds))
	if picks := r.picks(); picks != openPicks {
		parts = append(parts, strings.ToLower(pickNames[picks])+" picks")
	}
	return parts
}

// goal says what wins a match.
func (r Rules) goal() string {
	n, thing := r.Format.Setup(0, nil).RoundsToWin, "round"
	if r.Format.Mode.Has(sim.Respawns) {
		thing = "KO"
	}
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

const openPicks, randomPicks, blindPicks = 0, 1, 2

var pickNames = [...]string{openPicks: "Open", randomPicks: "Random", blindPicks: "Blind"}

func (r Rules) picks() int {
	switch {
	case r.Format.Random:
		return randomPicks
	case r.Blind:
		return blindPicks
	}
	return openPicks
}

// among steps a number to the next of some, from wherever a flag may have put it.
func among[N ~int | ~uint8 | ~uint16](now N, by int, choices ...N) N {
	at, found := slices.BinarySearch(choices, now)
	if !found && by > 0 {
		at--
	}
	return choices[menu.Wrap(at+by, len(choices))]
}

type screen struct {
	shell *shell.Shell
	Form
	Rules
	menu menu.Menu
}

// Open shows the screen. Back leaves the rules as they were.
func Open(sh *shell.Shell, rules Rules, form Form) {
	s := &screen{shell: sh, Form: form, Rules: rules, menu: menu.Menu{Box: ui.Rect{X: 230, Y: 112, W: 540, H: 35}, Gap: 11, Lean: 0.1}}
	s.menu.Items = []menu.Item{{Label: form.Verb, Do: sh.Instead(func() { form.Done(s.Rules) })}}
	if form.AnyMode {
		s.menu.Items = append(s.menu.Items, menu.Item{
			Label: "Mode", Help: "In the arena, up to four fight at a time.", Value: func() string { return s.Format.Mode.Title() }, Step: s.stepMode,
		})
	}
	if rules.Group() {
		s.menu.Items = append(s.menu.Items, menu.Item{Label: "Turns", Value: func() string { return rotations[s.Rotation][0] }, Step: s.stepRotation})
	}
	s.menu.Items = append(s.menu.Items, s.setItem(), s.goalItem(), s.timeItem(), s.picksItem())
	sh.Push(s)
}

func (s *screen) stepMode(by int) {
	s.Format = match.Format{Mode: sim.Mode(menu.Wrap(int(s.Format.Mode)+by, int(sim.ModeCount))), Random: s.Format.Random}
	if s.Seats = int(s.Format.Mode.Info().MaxPlayers); s.Check() != nil {
		s.Rotation = evening.WinnerStays
	}
}

func (s *screen) stepRotation(by int) {
	all := evening.Rotations()
	for again := true; again; again = s.Check() != nil {
		s.Rotation = all[menu.Wrap(slices.Index(all, s.Rotation)+by, len(all))]
	}
}

func (s *screen) setItem() menu.Item {
	lengths := []int{0, 1, 2, 3, 5, 7, 10}
	if s.Group() {
		lengths = lengths[1:]
	}
	return menu.Item{
		Label: "A set is", Help: "How many matches it takes to win a set.", Step: func(by int) { s.FirstTo = among(s.FirstTo, by, lengths...) },
		Value: func() string {
			if s.FirstTo == 0 {
				return "As long as you like"
			}
			return fmt.Sprintf("First to %d", s.FirstTo)
		},
	}
}

func (s *screen) goalItem() menu.Item {
	return menu.Item{
		Label: "A match takes",
		Value: func() string { return s.goal() },
		Step: func(by int) {
			s.Format.KOs, s.Format.Rounds = 0, among(s.Format.Setup(0, nil).RoundsToWin, by, 1, 2, 3, 5, 10)
		},
	}
}

func (s *screen) timeItem() menu.Item {
	return menu.Item{
		Label: "Time", Value: func() string { return fmt.Sprintf("%d seconds", s.Format.Setup(0, nil).RoundSeconds) },
		Step: func(by int) {
			s.Format.Seconds = among(s.Format.Setup(0, nil).RoundSeconds, by, 15, 30, 60, 99, 180, 300)
		},
	}
}

func (s *screen) picksItem() menu.Item {
	kinds := blindPicks
	if s.Online {
		kinds++
	}
	return menu.Item{
		Label: "Picks", Help: "Random deals the fighters for each match. Blind, online, hides them until it begins.",
		Value: func() string { return pickNames[s.picks()] },
		Step: func(by int) {
			next := menu.Wrap(s.picks()+by, kinds)
			s.Format.Random, s.Blind = next == randomPicks, next == blindPicks
		},
	}
}

func (s *screen) Update() {
	s.shell.WorkOrLeave(&s.menu)
}

func (s *screen) Draw(b *ui.Batch) {
	b.Backdrop(s.shell.Seconds)
	b.Heading(s.Title)
	s.menu.Draw(b)
	b.Text(rotations[s.Rotation][1], ui.Width/2, 470, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre, Colour: paint.Gold, Outline: true})
	s.shell.Footer(b).Use(s.menu.Focused()).Add(shell.BackKey, "Cancel").Help(s.menu.Focused().Help)
}
