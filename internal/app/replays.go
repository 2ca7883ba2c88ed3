package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

const replayRows = 10

// replayBrowser lists the recordings in the user's folder, newest first. It
// reads a file only when its row comes near the view, so any number open at once.
type replayBrowser struct {
	app   *App
	files []replayFile
	menu  menu.Menu
}

type replayFile struct {
	fs.FileInfo
	path    string
	listed  bool
	summary *replaySummary // once it has had the focus
}

type replaySummary struct {
	fighters []int // in the game's own rules, or -1
	text     string
}

func (a *App) openReplays() {
	entries, err := os.ReadDir(a.replayFolder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.complain("Cannot list replays", err)
		return
	}
	s := &replayBrowser{app: a, menu: menu.Menu{Box: ui.Rect{X: 70, Y: 112, W: 500, H: 30}, Gap: 8, Lean: 0.08, Rows: replayRows}}
	for _, entry := range entries {
		path := filepath.Join(a.replayFolder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(path), match.Extension) {
			s.files = append(s.files, replayFile{FileInfo: info, path: path})
		}
	}
	slices.SortFunc(s.files, func(a, b replayFile) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range s.files {
		when := file.ModTime().Format("2 Jan 2006  15:04")
		s.menu.Items = append(s.menu.Items, menu.Item{
			Label: report.Safe(file.Name()), Value: func() string { return when }, Do: func() { a.watchOrComplain(file.path) },
		})
	}
	s.readNearby()
	a.push(s)
}

func (s *replayBrowser) update() {
	if !s.app.wentBack() {
		s.app.work(&s.menu)
		s.readNearby()
	}
}

func (s *replayBrowser) readNearby() {
	for i := max(s.menu.At-replayRows, 0); i < min(s.menu.At+replayRows, len(s.files)); i++ {
		file := &s.files[i]
		if !file.listed {
			file.listed = true
			s.menu.Items[i].Label = cmp.Or(billing(file.path), s.menu.Items[i].Label)
		}
		if i == s.menu.At && file.summary == nil {
			file.summary = s.summarise(file.path)
		}
	}
}

// billing says who fought in a recording, or nothing if it cannot be read.
func billing(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	header, err := replay.ReadHeader(file)
	if err != nil {
		return ""
	}
	var names []string
	for slot := range header.Setup.Players {
		names = append(names, playerName(&header, slot))
	}
	if stage := &header.Rules.Stages[header.Setup.Stage]; stage.Mode == sim.ModeArena {
		return fmt.Sprintf("Arena for %d, %s", len(names), report.Safe(stage.Name))
	}
	return strings.Join(names, "  vs  ")
}

func playerName(h *replay.Header, slot int) string {
	name := h.Rules.Characters[h.Setup.Players[slot].Character].Name
	if h.Names[slot] != "" {
		name += " (" + h.Names[slot] + ")"
	}
	return report.Safe(name)
}

func (s *replayBrowser) summarise(path string) *replaySummary {
	r, err := replay.Open(path)
	if err != nil {
		return &replaySummary{text: sentence(err)}
	}
	cursor := r.Cursor()
	cursor.Seek(r.Last())
	final, summary := cursor.State(), &replaySummary{}
	outcome := "Unfinished"
	if final.Phase == sim.Over {
		outcome = "A draw"
	}
	for _, f := range final.Slots() {
		summary.fighters = append(summary.fighters, slices.IndexFunc(s.app.rules.Characters, func(c sim.Character) bool {
			return c.ID == r.Rules.Characters[f.Character].ID
		}))
	}
	if first := standings(final)[0]; final.Winners.Has(first) {
		outcome = cmp.Or(winningSide(final, first), playerName(&r.Header, first)) + " won"
	}
	summary.text = fmt.Sprintf("%s, %s\n%s\n%s long\n%s", outcome, score(final),
		report.Safe(r.Rules.Stages[final.Stage].Name), report.Clock(r.Last()-r.First()), report.Safe(filepath.Base(path)))
	return summary
}

func (s *replayBrowser) draw(b *ui.Batch) {
	a := s.app
	b.Backdrop(a.seconds)
	b.Heading("Replays")
	if len(s.files) == 0 {
		b.Text("No replays yet", ui.Width/2, 240, ui.Style{Face: ui.Display, Size: 44, Align: ui.Centre})
		b.Text("Every match that you play is recorded here.", ui.Width/2, 290, ui.Style{Size: 18, Align: ui.Centre, Outline: true})
		a.footer(b).add(backKey, "Back").help(a.whereReplaysAre())
		return
	}
	s.menu.Draw(b)
	summary := s.files[s.menu.At].summary
	b.Panel(ui.Rect{X: 610, Y: 112, W: 320, H: 310}, "", paint.Violet)
	textY := 134.0
	for slot, fighter := range summary.fighters {
		pitch := 280 / float64(len(summary.fighters))
		if textY = 286; fighter >= 0 {
			a.art.Portrait(b, &a.rules.Characters[fighter], 0, ui.Rect{X: 636 + pitch*float64(slot), Y: 199 - pitch*0.43, W: pitch * 0.86, H: pitch * 0.86}, ui.Lean/2, paint.Player(slot))
		}
	}
	b.Paragraph(summary.text, ui.Rect{X: 634, Y: textY, W: 272, H: 410 - textY}, ui.Style{Size: 17})
	a.footer(b).add(acceptKey, "Watch").add(backKey, "Back").help(a.whereReplaysAre())
}
