package app

import (
	"cmp"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/failure"
)

// display takes a function to run in the real window's Draw, and then a nil
// once that is done. It is itself nil if the tests have no window.
var display chan func(screen *ebiten.Image)

func onDisplay(draw func(screen *ebiten.Image)) {
	if display == nil {
		draw(nil)
		return
	}
	display <- draw
	display <- nil
}

func (p *player) paint() { onDisplay(p.shell.Paint) }

// look draws the screen and checks that there is a picture on it, and in any
// parts that are given. If BACKSTEP_SHOTS names a folder, a real window's picture
// is saved there.
func (p *player) look(name string, parts ...ui.Rect) {
	p.Helper()
	p.load()
	now := p.shell.Seconds
	p.shell.Seconds += 0.25 // past the wipe
	defer func() { p.shell.Seconds = now }()
	var picture *image.RGBA
	onDisplay(func(screen *ebiten.Image) {
		if p.shell.Paint(screen); screen != nil {
			picture = image.NewRGBA(screen.Bounds())
			screen.ReadPixels(picture.Pix)
			// OpenGL gives a window's rows from the bottom up.
			rows := slices.Collect(slices.Chunk(picture.Pix, picture.Stride))
			slices.Reverse(rows)
			picture.Pix = slices.Concat(rows...)
		}
	})
	if drawn := p.shell.Debug.Drawn; drawn.Triangles == 0 || drawn.Calls > 20 {
		p.Errorf("%s took %d draw calls for %d triangles", name, drawn.Calls, drawn.Triangles)
	}
	if picture == nil {
		return
	}
	for _, part := range append(parts, ui.Screen) {
		colours := map[color.RGBA]bool{}
		for y := part.Y; y < part.Y+part.H; y += 2 {
			for x := part.X; x < part.X+part.W; x += 3 {
				colours[picture.RGBAAt(int(x), int(y))] = true
			}
		}
		if len(colours) < 200 {
			p.Errorf("%s has only %d colours in %v", name, len(colours), part)
		}
	}
	if folder := os.Getenv("BACKSTEP_SHOTS"); folder != "" {
		file, err := os.Create(filepath.Join(folder, name+".png"))
		if err != nil {
			p.Fatal(err)
		}
		if err := png.Encode(file, picture); err != nil || file.Close() != nil {
			p.Fatal("saving the picture:", err)
		}
	}
}

// read returns the words on the screen, in the order that they are drawn.
func (p *player) read() []ui.Words {
	p.batch.Transcript = []ui.Words{}
	onDisplay(func(*ebiten.Image) { p.shell.Paint(nil) })
	words := p.batch.Transcript
	p.batch.Transcript = nil
	return words
}

// text returns them as one line.
func (p *player) text() string {
	var all []string
	for _, words := range p.read() {
		all = append(all, words.Text)
	}
	return strings.Join(all, " ")
}

// shows ignores spaces, since a line may be broken anywhere.
func (p *player) shows(text string) bool {
	return strings.Contains(strings.ReplaceAll(p.text(), " ", ""), strings.ReplaceAll(text, " ", ""))
}

// find returns the group of a pattern on the screen, or "".
func (p *player) find(pattern string) string {
	if groups := regexp.MustCompile(pattern).FindStringSubmatch(p.text()); groups != nil {
		return groups[1]
	}
	return ""
}

// sees fails the test unless each text is on the screen.
func (p *player) sees(texts ...string) {
	p.Helper()
	for _, text := range texts {
		if !p.shows(text) {
			p.Fatalf("there is no %q in %q\n%s", text, p.text(), p.shell.Console.Text())
		}
	}
}

// await waits for a text to be on the screen. Drawing is slow, so it only glances.
func (p *player) await(text string) {
	p.Helper()
	frames := -1
	p.until(strconv.Quote(text), func() bool {
		frames++
		return frames%(10+frames/600*10) == 0 && p.shows(text)
	})
}

// seesWinner waits for the results, which must name a slot's player and then their fighter.
func (p *player) seesWinner(slot int) {
	p.Helper()
	reach[*fight.Results](p)
	m := p.match()
	f, _ := shell.Find[*fight.Screen](p.shell)
	headline := strings.Replace(cmp.Or(f.View.Names[slot], fight.PlayerLabel(slot))+" wins ", "You wins", "You win", 1)
	p.sees(headline + builtin.Characters[m.Setup().Players[slot].Character].Name)
}

// countdown returns the seconds that a silent peer is shown to have left, or 0.
func (p *player) countdown() int {
	seconds, _ := strconv.Atoi(p.find(`to reconnect (\d+)`))
	return seconds
}

// isTold waits for a failure's card, and checks its words and its buttons.
func (p *player) isTold(cause failure.Cause, sentence string, buttons ...string) {
	p.Helper()
	reach[*shell.Dialog](p)
	why := failure.New(cause, "", "")
	p.sees(why.Title(), sentence, why.Advice()+strings.Join(buttons, " ")+" Back Enter Choose")
	p.wait(40)
	p.look("failure-" + string(cause))
}
