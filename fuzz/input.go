package fuzz

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/inputbytes"
)

// inputCodec turns a game's inputs into the words that a case holds, and back.
type inputCodec[I comparable] struct{ layout inputbytes.Layout }

func newInputCodec[I comparable]() (inputCodec[I], error) {
	layout, err := inputbytes.LayoutOf[I]()
	return inputCodec[I]{layout}, err
}

// wordCount returns how many words an input takes, which is at least one.
func (c inputCodec[I]) wordCount() int { return max((len(c.layout.Offsets)+7)/8, 1) }

func (c inputCodec[I]) toWords(input I) (words casefile.Words) {
	memory := inputbytes.Memory(&input)
	for i, offset := range c.layout.Offsets {
		words[i/8] |= uint64(memory[offset]) << (i % 8 * 8)
	}
	return words
}

// fromWords leaves out the bits for which an input has no place.
func (c inputCodec[I]) fromWords(words casefile.Words) (input I) {
	var b [inputbytes.Max]byte
	for i := range c.wordCount() {
		binary.LittleEndian.PutUint64(b[8*i:], words[i])
	}
	return inputbytes.Read[I](&c.layout, b[:])
}

// checkFits refuses a player's inputs if any is not one of this game's.
func (c inputCodec[I]) checkFits(p *casefile.Presses) error {
	var all casefile.Words
	for i := range all {
		all[i] = ^uint64(0)
	}
	allowed := c.toWords(c.fromWords(all))
	for word, track := range p.Tracks() {
		if i := slices.IndexFunc(track, func(bits uint64) bool { return bits&^allowed[word] != 0 }); i >= 0 {
			return fmt.Errorf("the input %x is too wide for this game", track[i])
		}
	}
	return nil
}

// hex gives an input as a case has it, with a colon between words.
func (c inputCodec[I]) hex(input I) string {
	words := c.toWords(input)
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%x", words[:c.wordCount()]), "[]"), " ", ":")
}
