package fight

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	movesShown = 11
	moveHeight = 29
)

// moveRow is a move as the list shows it.
type moveRow struct {
	name, inputs, notes string
	colour              paint.Colour
	figures             [3]string // under moveHeads
}

var moveHeads = [3]string{"Damage", "Start-up", "On block"}

// moveList shows every move of one fighter at a time.
type moveList struct {
	shell.Overlay
	shell     *shell.Shell
	rules     *sim.Rules
	controls  *Controls
	character int
	rows      []moveRow
	top       int
}

// OpenMoves shows the move list, starting at a fighter.
func (c *Controls) OpenMoves(rules *sim.Rules, character int) {
	l := &moveList{shell: c.shell, rules: rules, controls: c}
	l.show(character)
	c.shell.Push(l)
}

func (l *moveList) show(character int) {
	l.character, l.rows, l.top = character, l.rows[:0], 0
	moves := content.MoveList(l.rules, character)
	// What a player opens the list for comes first.
	classes := []string{sim.ClassSpecial.String(), sim.ClassSuper.String(), sim.ClassNormal.String()}
	slices.SortStableFunc(moves, func(x, y content.MoveData) int {
		return cmp.Compare(slices.Index(classes, x.Class), slices.Index(classes, y.Class))
	})
	for _, move := range moves {
		_, onBlock := move.Advantage()
		row := moveRow{
			name: move.Name, inputs: move.Spoken(), notes: strings.Join(move.Notes, ", "), colour: paint.Cream,
			figures: [3]string{strconv.Itoa(move.Damage), strconv.Itoa(move.Startup), onBlock},
		}
		switch move.Class {
		case sim.ClassSpecial.String():
			row.colour = paint.Gold
		case sim.ClassSuper.String():
			row.colour = paint.Coral.Light()
		}
		l.rows = append(l.rows, row)
	}
}

func (l *moveList) Update() {
	sh := l.shell
	if sh.Said.Has(input.Accept) {
		sh.Said = input.Back
	}
	if sh.WentBack() {
		return
	}
	if across := sh.Said.Across() - sh.Pointer.Swipe; across != 0 {
		l.show(menu.Wrap(l.character+across, len(l.rules.Characters)))
		sh.Mixer.Play(audio.Move)
	}
	l.top = max(min(l.top+sh.Said.Downward()-sh.Pointer.Wheel, len(l.rows)-movesShown), 0)
}

func (l *moveList) Narrate() string {
	text := "The moves of " + l.rules.Characters[l.character].Name + "."
	for _, row := range l.rows[l.top:min(l.top+movesShown, len(l.rows))] {
		text += " " + row.name + ": " + row.inputs + "."
	}
	return text
}

func (l *moveList) Draw(b *ui.Batch) {
	const nameX, inputX, figureX, notesX, firstY = 44, 196, 500, 686, 84
	b.Dim(0.6)
	b.Panel(ui.Rect{X: 24, Y: 28, W: ui.Width - 48, H: 464}, l.rules.Characters[l.character].Name, paint.Gold)
	head := ui.Style{Face: ui.Bold, Size: 13, Colour: paint.Mist}
	b.Text("Facing right", inputX, 56, head)
	head.Align = ui.Centre
	for i, text := range moveHeads {
		b.Text(text, figureX+70*float64(i), 56, head)
	}
	for i, row := range l.rows[l.top:min(l.top+movesShown, len(l.rows))] {
		y := firstY + moveHeight*float64(i)
		if (l.top+i)%2 == 0 {
			b.Fill(ui.Rect{X: 34, Y: y - moveHeight/2, W: ui.Width - 80, H: moveHeight}, paint.Ink.Fade(0.45))
		}
		b.Text(row.name, nameX, y, ui.Style{Face: ui.Bold, Size: 16, Colour: row.colour, Fit: inputX - nameX - 10})
		b.FitCommand(row.inputs, inputX, y, 19, figureX-inputX-30)
		for i, text := range row.figures {
			b.Text(text, figureX+70*float64(i), y, ui.Style{Size: 15, Align: ui.Centre})
		}
		drawNotes(b, row.notes, notesX, y, ui.Width-52-notesX)
	}
	if total := float64(len(l.rows)); total > movesShown {
		const track = movesShown * moveHeight
		b.Fill(ui.Rect{X: ui.Width - 40, Y: firstY - moveHeight/2 + track*float64(l.top)/total, W: 5, H: track * movesShown / total}, paint.Gold)
	}
	note := ui.Style{Size: 14, Fit: ui.Width - 2*nameX}
	b.Text("Hold back to block, and down and back for lows. Tap twice to dash. Throw breaks a throw. Any attack button ends a motion.", nameX, 408, note)
	b.Text("Backstep snaps you to your afterimage, even out of a move. It takes one stock; two out of a guard, and three out of a combo.", nameX, 428, note)
	for i := range min(len(l.controls.people), 2) {
		l.controls.LegendOf(i).Draw(b, sim.Directions|sim.Buttons, nameX, 454+22*float64(i))
	}
	l.shell.Footer(b).Pair(shell.UpKey, shell.DownKey, "Scroll").Pair(shell.LeftKey, shell.RightKey, "Fighter").Add(shell.BackKey, "Back")
}

// drawNotes takes two lines where one is too short, and breaks them between notes.
func drawNotes(b *ui.Batch, notes string, x, y, width float64) {
	style := ui.Style{Size: 13, Colour: paint.Mist, Fit: width}
	fits, rest := style.Wrap(notes, width)
	end := strings.LastIndex(fits, ",") + 1
	if rest == "" || end == 0 {
		b.Text(notes, x, y, style)
		return
	}
	b.Text(notes[:end], x, y-moveHeight/4, style)
	b.Text(strings.TrimSpace(notes[end:]), x, y+moveHeight/4, style)
}
