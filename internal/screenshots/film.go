package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"os"
	"slices"
)

const (
	filmWidth = 544
	filmEvery = 3 // frames of the match to one of the film, which GIF times as 5 hundredths
	filmBytes = 3_000_000
	filmInks  = 96 // flat art needs few, and each doubling costs a bit a pixel
)

// film saves some frames of a match as a GIF.
func (s *studio) film(name string, m *bout, frames int) error {
	var stills []*image.RGBA
	for range frames / filmEvery {
		stills = append(stills, s.shoot(filmWidth, m.draw))
		m.advance(filmEvery)
	}
	palette := commonColours(stills)
	var nearest [1 << 15]uint8
	for i := range nearest {
		nearest[i] = uint8(palette.Index(binColour(i)))
	}
	var film gif.GIF
	for _, still := range stills {
		frame := image.NewPaletted(still.Rect, palette)
		for i := range frame.Pix {
			frame.Pix[i] = nearest[bin(still.Pix[4*i:])]
		}
		film.Image, film.Delay = append(film.Image, frame), append(film.Delay, 5)
	}
	var data bytes.Buffer
	if err := gif.EncodeAll(&data, &film); err != nil {
		return err
	}
	if data.Len() > filmBytes {
		return fmt.Errorf("%s would be %d bytes, and the README allows it %d", name, data.Len(), filmBytes)
	}
	return s.write(name, func(f *os.File) error { _, err := data.WriteTo(f); return err })
}

// bin keeps five bits of each of a pixel's channels.
func bin(pixel []uint8) int { return int(pixel[0]>>3)<<10 | int(pixel[1]>>3)<<5 | int(pixel[2]>>3) }

func binColour(i int) color.RGBA {
	return color.RGBA{uint8(i>>10<<3 | 4), uint8(i>>5<<3 | 4), uint8(i<<3 | 4), 255}
}

// commonColours picks inks one at a time, each the colour that the inks so far
// serve worst, weighted by how much of it there is.
func commonColours(stills []*image.RGBA) (palette color.Palette) {
	type candidate struct {
		colour      color.RGBA
		count, miss int
	}
	bins := make([]candidate, 1<<15)
	for i := range bins {
		bins[i] = candidate{colour: binColour(i), miss: 1 << 18}
	}
	for _, still := range stills {
		for i := 0; i < len(still.Pix); i += 4 {
			bins[bin(still.Pix[i:])].count++
		}
	}
	for range filmInks {
		ink := slices.MaxFunc(bins, func(a, b candidate) int {
			return cmp.Compare(int64(a.count)*int64(a.miss), int64(b.count)*int64(b.miss))
		}).colour
		palette = append(palette, ink)
		for i := range bins {
			c := bins[i].colour
			r, g, b := int(c.R)-int(ink.R), int(c.G)-int(ink.G), int(c.B)-int(ink.B)
			bins[i].miss = min(bins[i].miss, r*r+g*g+b*b)
		}
	}
	return palette
}
