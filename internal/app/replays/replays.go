// Package replays lists recordings, plays them, and lets the player take one
// over, or make a clip of it. It changes no recording, though it can delete one.
package replays

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Screens opens the list of recordings.
type Screens struct {
	Shell *shell.Shell
	Rules *sim.Rules // for the portraits
	// Folder holds the recordings, and Where is what the player is told of it.
	Folder, Where string
}

const replayRows = 10

// List lists the recordings in the user's folder, newest first. It
// reads a file only when its row comes near the view, so any number open at once.
type List struct {
	shell       *shell.Shell
	rules       *sim.Rules
	where       string
	files       []*replayFile
	shown       []*replayFile // those that pass the filter, one for each item
	filter      string
	menu        menu.Menu
	summarising bool // one file at a time, so that scrolling queues up no work
}

type replayFile struct {
	fs.FileInfo
	path    string
	listed  bool
	billing string         // who fought, once it has been listed
	summary *replaySummary // once it has had the focus
}

type replaySummary struct {
	fighters []int // in the game's own rules, or -1
	text     string
}

// Open shows the list.
func (g *Screens) Open() {
	g.Shell.Load(func() func() {
		files, err := listFolder(g.Folder)
		if err != nil {
			return func() { g.Shell.Complain("Cannot list replays", err) }
		}
		return func() { g.show(files) }
	})
}

func listFolder(folder string) (files []*replayFile, err error) {
	paths, err := recording.InFolder(folder)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, &replayFile{FileInfo: info, path: path})
		}
	}
	slices.SortFunc(files, func(x, y *replayFile) int { return y.ModTime().Compare(x.ModTime()) })
	return files, nil
}

func (g *Screens) show(files []*replayFile) {
	s := &List{
		shell: g.Shell, rules: g.Rules, where: g.Where, files: files,
		menu: menu.Menu{Box: ui.Rect{X: 70, Y: 112, W: 500, H: 30}, Gap: 8, Lean: 0.08, Rows: replayRows},
	}
	s.refresh()
	g.Shell.Push(s)
}

var (
	filterKey = shell.NewShortcut(input.KeyF, input.PadX)
	deleteKey = shell.Shortcut{KeyCap: "Del", PadCap: "LB", Key: input.KeyDelete, Pad: input.PadLB}
	cardKey   = shell.NewShortcut(input.KeyTab, input.PadY)
	rivalsKey = shell.NewShortcut(input.KeyR, input.PadRB)
)

func (f *replayFile) when() string  { return f.ModTime().Format("2 Jan 2006  15:04") }
func (f *replayFile) label() string { return cmp.Or(f.billing, report.Safe(f.Name())) }

// refresh makes an item of each file that has all the filter's words.
func (s *List) refresh() {
	s.shown, s.menu.Items = nil, nil
	for _, file := range s.files {
		when, text := file.when(), strings.ToLower(file.label()+" "+file.Name()+" "+file.when())
		if slices.ContainsFunc(strings.Fields(strings.ToLower(s.filter)), func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		s.shown = append(s.shown, file)
		s.menu.Items = append(s.menu.Items, menu.Item{Label: file.label(), Value: func() string { return when }, Do: func() { Watch(s.shell, file.path) }})
	}
	s.menu.At = max(min(s.menu.At, len(s.shown)-1), 0)
	s.menu.Update(0, menu.Pointer{}) // which scrolls to the focus
	s.readNearby()
}

func (s *List) Update() {
	switch sh := s.shell; {
	case s.filter != "" && sh.Said.Has(input.Back):
		s.filter = ""
		s.refresh()
	case sh.WentBack(), len(s.files) == 0:
	case sh.Pressed(filterKey):
		s.askFilter()
	case sh.Pressed(rivalsKey):
		s.openRivals()
	case len(s.shown) == 0:
	case sh.Pressed(deleteKey):
		s.askToDelete(s.shown[s.menu.At])
	case sh.Pressed(cardKey):
		OpenCard(sh, s.Path())
	default:
		sh.Work(&s.menu)
		s.readNearby()
	}
}

func (s *List) askFilter() {
	sh := s.shell
	e := &shell.Entry{Title: "Filter", Question: "Which players, fighters or dates?", Blank: "rook dec", Field: menu.Field{Limit: 60}}
	e.Field.Insert(s.filter)
	e.Verbs = []shell.Verb{{Label: "Filter", Do: func(words string) error {
		sh.Pop()
		s.list(s.files)
		sh.Load(func() func() {
			return func() {
				s.filter, s.menu.At = words, 0
				s.refresh()
			}
		})
		return nil
	}}}
	sh.Ask(e)
}

func (s *List) askToDelete(file *replayFile) {
	sh := s.shell
	sh.Push(sh.NewDialog("Delete this replay?", file.label()+"\n"+file.when(), menu.Item{Label: "Keep it", Do: sh.Pop}, menu.Item{Label: "Delete", Do: sh.Instead(func() {
		sh.OnDisk(func() func() {
			if err := os.Remove(file.path); err != nil {
				return func() { sh.Warn(err) }
			}
			return func() {
				s.files = slices.DeleteFunc(s.files, func(other *replayFile) bool { return other == file })
				s.refresh()
			}
		})
	})}))
}

// Path returns the recording that has the focus, if there is one.
func (s *List) Path() string {
	if len(s.shown) == 0 {
		return ""
	}
	return s.shown[s.menu.At].path
}

// list finds out who fought in some files.
func (s *List) list(files []*replayFile) {
	for _, file := range files {
		if file.listed {
			continue
		}
		file.listed = true
		s.shell.OnDisk(func() func() {
			label := billing(file.path)
			return func() {
				file.billing = label
				if at := slices.Index(s.shown, file); at >= 0 {
					s.menu.Items[at].Label = file.label()
				}
			}
		})
	}
}

func (s *List) readNearby() {
	s.list(s.shown[max(s.menu.At-replayRows, 0):min(s.menu.At+replayRows, len(s.shown))])
	if len(s.shown) == 0 || s.summarising || s.shown[s.menu.At].summary != nil {
		return
	}
	file := s.shown[s.menu.At]
	s.summarising = true
	s.shell.OnDisk(func() func() {
		summary := s.summarise(file.path)
		return func() { file.summary, s.summarising = summary, false }
	})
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
	if stage := &header.Rules.Stages[header.Setup.Stage]; stage.Mode.Info().MaxPlayers > 2 {
		return fmt.Sprintf("%s for %d, %s", stage.Mode.Title(), len(names), report.Safe(stage.Name))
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

func (s *List) summarise(path string) *replaySummary {
	r, err := replay.Open(path)
	if err != nil {
		return &replaySummary{text: explain(err)}
	}
	cursor := r.Cursor()
	cursor.Seek(r.Last())
	final, summary := cursor.State(), &replaySummary{}
	outcome := "Unfinished"
	if final.Phase == sim.Over {
		outcome = "A draw"
	}
	for _, f := range final.Slots() {
		summary.fighters = append(summary.fighters, slices.IndexFunc(s.rules.Characters, func(c sim.Character) bool {
			return c.ID == r.Rules.Characters[f.Character].ID
		}))
	}
	if first := fight.Standings(final)[0]; final.Winners.Has(first) {
		outcome = cmp.Or(fight.WinningSide(final, first), playerName(&r.Header, first)) + " won"
	}
	summary.text = fmt.Sprintf("%s, %s\n%s\n%s long\n%s", outcome, fight.Score(final),
		report.Safe(r.Rules.Stages[final.Stage].Name), report.Clock(r.Last()-r.First()), report.Safe(filepath.Base(path)))
	return summary
}

func (s *List) Draw(b *ui.Batch) {
	sh := s.shell
	b.Backdrop(sh.Seconds)
	b.Heading("Replays")
	if len(s.files) == 0 {
		b.Text("No replays yet", ui.Width/2, 240, ui.Style{Face: ui.Display, Size: 44, Align: ui.Centre})
		b.Text("Every match that you play is recorded here.", ui.Width/2, 290, ui.Style{Size: 18, Align: ui.Centre, Outline: true})
		sh.Footer(b).Add(shell.BackKey, "Back").Help(s.where)
		return
	}
	if s.filter != "" {
		b.Text(fmt.Sprintf("%d of %d have “%s”", len(s.shown), len(s.files), s.filter), 930, 84, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Right, Colour: paint.Gold, Outline: true, Fit: 500})
	}
	if len(s.shown) == 0 {
		sh.Footer(b).Add(filterKey, "Filter").Add(shell.BackKey, "Show all")
		return
	}
	s.menu.Draw(b)
	summary := cmp.Or(s.shown[s.menu.At].summary, &replaySummary{})
	b.Panel(ui.Rect{X: 610, Y: 112, W: 320, H: 310}, "", paint.Violet)
	textY := 134.0
	for slot, fighter := range summary.fighters {
		pitch := 280 / float64(len(summary.fighters))
		if textY = 286; fighter >= 0 {
			sh.Art.Portrait(b, &s.rules.Characters[fighter], 0, ui.Rect{X: 636 + pitch*float64(slot), Y: 199 - pitch*0.43, W: pitch * 0.86, H: pitch * 0.86}, ui.Lean/2, paint.Player(slot))
		}
	}
	b.Paragraph(summary.text, ui.Rect{X: 634, Y: textY, W: 272, H: 410 - textY}, ui.Style{Size: 17})
	b.Paragraph(s.where, ui.Rect{X: 612, Y: 436, W: 320, H: 60}, ui.Style{Size: 13, Outline: true})
	sh.Footer(b).Add(shell.AcceptKey, "Watch").Add(cardKey, "Statistics").Add(filterKey, "Filter").Add(deleteKey, "Delete").Add(rivalsKey, "Your record").Add(shell.BackKey, "Back")
}
