// Screenshots renders the README's pictures from matches between bots. It needs
// a display; Xvfb will do.
//
//	go run ./internal/tools/screenshots -out docs/img
//
// With -review it instead renders a picture of each effect and announcement,
// and one of the menu kit, to look over after a change to the art. With -play N
// it draws N frames of each subject in the window, and prints what they cost.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"iter"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render"
)

func main() {
	out := flag.String("out", "docs/img", "the `folder` for the pictures")
	review := flag.Bool("review", false, "render every effect instead")
	play := flag.Int("play", 0, "draw this many `frames` in the window instead")
	subjects := flag.String("subjects", "empty,menu,rooftop,harbour,shrine,skyline", "what -play draws: a `list` of empty, menu and stages")
	flag.Parse()
	s := &tool{out: *out, rules: content.Builtin(), art: render.NewArt(), batch: ui.NewBatch(), scale: 1}
	s.sheets = gameart.Open((*gameart.Art)(s.art))
	s.sheets.DrawInto(s.batch)
	job := s.readme
	if *review {
		job = s.review
	} else if *play > 0 {
		job = func() error { return s.measure(*play, *subjects) }
	}
	if err := s.run(job); err != nil {
		log.Fatal(err)
	}
}

// tool is an ebiten.Game that runs one job as a coroutine, so that the job
// reads as a script and still lets Ebitengine finish its frames.
type tool struct {
	out    string
	rules  *sim.Rules
	art    *render.Art
	sheets gameart.Sheets // art's
	batch  *ui.Batch
	scale  float64 // of the last picture

	screen  *ebiten.Image
	resume  func() (struct{}, bool)
	yield   func(struct{}) bool
	done    bool
	job     func() error
	failure error
}

func (s *tool) run(job func() error) error {
	if err := os.MkdirAll(s.out, 0o755); err != nil {
		return err
	}
	s.job = job
	ebiten.SetWindowSize(ui.Width, ui.Height)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(ui.Direct(s)); err != nil {
		return err
	}
	return s.failure
}

func (s *tool) Update() error {
	if s.done {
		return ebiten.Termination
	}
	return nil
}

func (s *tool) Draw(screen *ebiten.Image) {
	s.screen = screen
	// A coroutine cannot be made on the main thread, which Ebitengine has locked.
	if s.resume == nil {
		s.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
			s.yield = yield
			s.failure = s.job()
		})
	}
	_, more := s.resume()
	s.done = !more
}

func (s *tool) Layout(w, h int) (int, int) { return ui.Layout(w, h, 1) }

// shoot returns a picture of some width, once its art is painted at that size.
func (s *tool) shoot(width int, draw func(*ui.Batch)) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, width*ui.Height/ui.Width))
	target := ebiten.NewImageWithOptions(picture.Rect, &ebiten.NewImageOptions{Unmanaged: true})
	defer target.Deallocate()
	s.paint(target, draw)
	s.batch.Begin(target)
	draw(s.batch)
	s.batch.End()
	target.ReadPixels(picture.Pix)
	s.yield(struct{}{})
	return picture
}

// paint waits until the art that a drawing needs is sharp on the target.
func (s *tool) paint(target *ebiten.Image, draw func(*ui.Batch)) {
	s.scale = float64(target.Bounds().Dx()) / ui.Width
	for sharp := false; !sharp; sharp = s.sheets.Sharp() {
		time.Sleep(2 * time.Millisecond)
		s.batch.Rehearse(s.scale)
		draw(s.batch)
		s.sheets.Want(s.scale)
	}
}

func (s *tool) save(name string, picture image.Image) error {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture); err != nil {
		return fmt.Errorf("encoding %s: %w", name, err)
	}
	return s.write(name+".png", file.Bytes())
}

func (s *tool) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(s.out, name), data, 0o644)
}
