// Package clip saves a stretch of a recording as a GIF. It draws with no GPU and
// with art of its own, so it needs no display and can run beside the window.
package clip

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/soniakeys/quant/median"

	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/render"
)

const (
	// MaxFrames is the longest stretch, and Width the usual picture's.
	MaxFrames = 30 * sim.FrameRate
	Width     = 480

	framesEach = 3 // of the match, for each picture
	// leadIn is played unseen, so that the camera and the sparks are as they were.
	leadIn = sim.FrameRate
	// samples is how many pictures the palette is chosen from.
	samples = 6
	// unchanged is the palette's clear entry, which lets the picture before show.
	unchanged = 255
)

// Write draws the frames from one to another, at some pixels across.
func Write(ctx context.Context, out io.Writer, r *replay.Replay, from, to, width int) error {
	switch {
	case to <= from:
		return fmt.Errorf("a clip must end after it begins, and this is from frame %d to %d", from, to)
	case to-from > MaxFrames:
		return fmt.Errorf("a clip is at most %d seconds, and this is %d", MaxFrames/sim.FrameRate, (to-from+sim.FrameRate-1)/sim.FrameRate)
	}
	c := newCamera(r, width)
	if err := c.awaitArt(ctx, from); err != nil {
		return err
	}
	colours := newColours(c.sample(from, to))
	var (
		movie gif.GIF
		shown = make([]uint8, c.size.Dx()*c.size.Dy())
	)
	for c.seek(from); c.cursor.Frame() < to; c.advance(framesEach) {
		movie.Image = append(movie.Image, colours.reduce(c.take(), shown, len(movie.Image) == 0))
		movie.Delay = append(movie.Delay, 100*framesEach/sim.FrameRate)
		movie.Disposal = append(movie.Disposal, gif.DisposalNone)
		if err := yield(ctx); err != nil {
			return err
		}
	}
	return gif.EncodeAll(out, &movie)
}

// yield lets a browser's one thread draw a frame.
func yield(ctx context.Context) error {
	time.Sleep(time.Millisecond)
	return ctx.Err()
}

// camera plays a recording, and draws it.
type camera struct {
	replay   *replay.Replay
	cursor   *replay.Cursor
	art      gameart.Sheets
	view     *render.View
	batch    *ui.Batch
	snapshot gameart.Snapshot
	size     image.Rectangle
	// large is drawn at twice the size if there is room, which smooths the edges.
	large, picture *image.RGBA
}

func newCamera(r *replay.Replay, width int) *camera {
	art := render.NewArt()
	c := &camera{
		replay: r, cursor: r.Cursor(), art: gameart.Open((*gameart.Art)(art)), view: render.NewView(art), batch: ui.NewBatch(),
		size: image.Rect(0, 0, width, width*ui.Height/ui.Width),
	}
	c.large, c.picture = image.NewRGBA(c.size), image.NewRGBA(c.size)
	if 2*width <= ui.Width && runtime.GOOS != "js" {
		c.large = image.NewRGBA(image.Rectangle{Max: c.size.Max.Mul(2)})
	}
	c.snapshot.Setup = &r.Setup
	c.view.ReduceShake = true // which would change every pixel, and so double the file
	for _, name := range r.Names {
		c.view.Names = append(c.view.Names, report.Safe(name))
	}
	c.art.DrawInto(c.batch)
	return c
}

func (c *camera) awaitArt(ctx context.Context, frame int) error {
	for c.cursor.Seek(frame); !c.art.CanShow(c.replay.Rules, &c.replay.Setup, c.cursor.State()); c.lay() {
		if err := yield(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *camera) seek(frame int) {
	c.cursor.Seek(frame - leadIn)
	c.advance(frame - c.cursor.Frame())
}

func (c *camera) advance(frames int) {
	for ; frames > 0 && c.cursor.Step(); frames-- {
		c.view.Step(c.snapshot.Of(c.replay.Rules, c.cursor.State(), c.cursor.Events()))
		if frames > 1 {
			c.lay()
		}
	}
}

// lay gives the batch the present frame, which also moves the view on.
func (c *camera) lay() {
	c.batch.BeginOn(c.large)
	c.view.Draw(nil, render.Frame{Current: c.snapshot.Of(c.replay.Rules, c.cursor.State(), nil)})
}

// take returns the picture of the present frame, until the next call.
func (c *camera) take() *image.RGBA {
	c.lay()
	c.batch.EndOn(c.large)
	if c.large.Rect == c.size {
		return c.large
	}
	for y := range c.size.Dy() {
		upper, lower, row := c.large.Pix[2*y*c.large.Stride:], c.large.Pix[(2*y+1)*c.large.Stride:], c.picture.Pix[y*c.picture.Stride:][:c.picture.Stride]
		for i := range row {
			at := 2*i - i%4
			row[i] = uint8((int(upper[at]) + int(upper[at+4]) + int(lower[at]) + int(lower[at+4])) / 4)
		}
	}
	return c.picture
}

// sample returns some of a stretch's pictures, small and one above another.
func (c *camera) sample(from, to int) image.Image {
	const width, height = 160, 90
	all := image.NewRGBA(image.Rect(0, 0, width, samples*height))
	for i := range samples {
		c.seek(from + (to-from)*i/samples)
		picture := c.take()
		for y := range height {
			for x := range width {
				all.SetRGBA(x, i*height+y, picture.RGBAAt(x*c.size.Dx()/width, y*c.size.Dy()/height))
			}
		}
	}
	return all
}

// colours is a clip's palette.
type colours struct {
	palette color.Palette
	opaque  color.Palette
	// nearest has the entry, plus 1, for each colour of six bits a channel that has been met.
	nearest [1 << 18]uint8
}

func newColours(sample image.Image) *colours {
	// A flash or a spark may fall between the samples.
	own := color.Palette{color.White, color.RGBA(paint.Cream), color.RGBA(paint.Gold), color.RGBA(paint.Coral), color.RGBA(paint.Teal), color.RGBA(paint.Violet), color.RGBA(paint.Lime)}
	c := &colours{opaque: append(own, median.Quantizer(unchanged-len(own)).Palette(sample).ColorPalette()...)}
	c.palette = slices.Concat(c.opaque, slices.Repeat(color.Palette{color.Black}, unchanged-len(c.opaque)), color.Palette{color.RGBA{}})
	return c
}

// reduce returns a picture in the palette, clear wherever it is what is shown already.
func (c *colours) reduce(picture *image.RGBA, shown []uint8, first bool) *image.Paletted {
	reduced := image.NewPaletted(picture.Rect, c.palette)
	for i := range reduced.Pix {
		pixel := picture.Pix[4*i:][:3]
		entry := &c.nearest[int(pixel[0]>>2)<<12|int(pixel[1]>>2)<<6|int(pixel[2]>>2)]
		if *entry == 0 {
			*entry = uint8(c.opaque.Index(color.RGBA{pixel[0], pixel[1], pixel[2], 255}) + 1)
		}
		// A run of one colour packs as well as a clear one, and better than the two mixed.
		if reduced.Pix[i] = *entry - 1; shown[i] == *entry-1 && !first && (i == 0 || reduced.Pix[i-1] != shown[i]) {
			reduced.Pix[i] = unchanged
		}
		shown[i] = *entry - 1
	}
	return reduced
}
