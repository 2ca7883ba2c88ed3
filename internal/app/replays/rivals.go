package replays

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/stats"
	"github.com/backstep-game/backstep/internal/recording"
)

// openRivals shows the player's record against each person in their recordings.
func (s *List) openRivals() {
	sh, files := s.shell, slices.Clone(s.files)
	sh.Load(func() func() {
		var (
			rivals stats.Rivals
			reader replay.Reader
		)
		for _, file := range files {
			// One that cannot be read says so in the list.
			if r, err := recording.Open(file.path, reader.Read); err == nil {
				rivals.Add(r)
			}
		}
		return func() { sh.Push(newRivalList(sh, rivals)) }
	})
}

type rivalList struct {
	shell *shell.Shell
	menu  menu.Menu
}

func newRivalList(sh *shell.Shell, rivals stats.Rivals) *rivalList {
	s := &rivalList{sh, menu.Menu{Box: ui.Rect{X: 150, Y: 112, W: 690, H: 30}, Gap: 8, Lean: 0.08, Rows: replayRows}}
	for _, rival := range rivals {
		record := fmt.Sprintf("won %d, lost %d", rival.Wins, rival.Losses)
		if rival.Draws > 0 {
			record += fmt.Sprintf(", drew %d", rival.Draws)
		}
		record += rival.LastMet.Local().Format("  ·  2 Jan 2006")
		s.menu.Items = append(s.menu.Items, menu.Item{Label: cmp.Or(rival.Name, "Players with no name"), Value: func() string { return record }})
	}
	return s
}

func (s *rivalList) Update() {
	s.shell.WorkOrLeave(&s.menu)
}

func (s *rivalList) Draw(b *ui.Batch) {
	b.Backdrop(s.shell.Seconds)
	b.Heading("Your record")
	s.menu.Draw(b)
	if len(s.menu.Items) == 0 {
		b.Text("You have yet to finish a match online", ui.Width/2, 260, ui.Style{Face: ui.Display, Size: 36, Align: ui.Centre})
	}
	s.shell.Footer(b).Add(shell.BackKey, "Back").Help("Counted from your replays.")
}
