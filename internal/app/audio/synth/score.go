package synth

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Track is a piece of music as notes for a mixer to play. A note's clip is made
// once however often it comes, so a track takes a fraction of the time and
// memory that a recording of it would.
type Track struct {
	Notes  []Note // in order of At
	Length int    // in samples; it then starts again
	Echo   int    // the delay of its echo, in samples
}

// Note is one clip in a Track.
type Note struct {
	At   int // in samples
	Clip Clip
	Gain float32
	Pan  float32 // -1 is left and 1 right
	Echo float32 // how much of it is echoed
}

// barSteps is the length of a bar: every time in a score is in sixteenth notes.
const barSteps = 16

// A song is a score.
type song struct {
	tempo                  float64 // beats a minute
	swing                  float64 // how late each second step comes, in steps
	bass, chords, arpeggio instrument
	fill                   []drum // replaces the drums in each section's last bar
	sections               []section
}

// A section has a bar for each of its chords. Patterns repeat to fill it, with a
// character for each step: "." rests and "-" holds.
type section struct {
	chords   string // such as "Am F C G7"
	drums    []drum
	bass     string // 1, 3, 5 and 8 are the chord's root, third, fifth and octave
	comp     string // x plays the chord
	arpeggio string // a digit counts up through the chord's notes from 0
	lead     instrument
	// melody is notes such as "C#5:4", with r for a rest. A length lasts until the
	// next is given, and "|" ends a bar.
	melody string
}

// A drum's pattern has x for a stroke and o for a soft one.
type drum struct {
	instrument instrument
	pattern    string
}

// Compose synthesises the track of the given number, below TrackCount. It calls
// rest between clips, and gives up and returns nil if that returns false.
func Compose(track int, rest func() bool) *Track {
	s := songs()[track]
	a := arranger{song: s, step: Rate * 60 / s.tempo / 4, clips: map[voicing]Clip{}, rest: rest}
	for _, section := range s.sections {
		a.section(section)
	}
	if a.gaveUp {
		return nil
	}
	slices.SortStableFunc(a.notes, func(x, y Note) int { return cmp.Compare(x.At, y.At) })
	return &Track{Notes: a.notes, Length: int(float64(a.start) * a.step), Echo: int(3 * a.step)}
}

type voicing struct {
	instrument instrument
	key, steps int
}

type arranger struct {
	song   song
	step   float64 // in samples
	start  int     // the step at which the current section starts
	notes  []Note
	clips  map[voicing]Clip
	rest   func() bool
	gaveUp bool
}

func (a *arranger) play(step int, v voicing, gain, pan, echo float32) {
	if a.clips[v] == nil && !a.gaveUp {
		// A note lets go a little early, so that a repeated one is heard twice.
		a.clips[v] = v.instrument.patch(v.key, (float64(v.steps)-0.35)*a.step/Rate).render()
		a.gaveUp = !a.rest()
	}
	at := float64(a.start+step) + float64(step%2)*a.song.swing
	a.notes = append(a.notes, Note{int(at * a.step), a.clips[v], gain, pan, echo})
}

// strokes calls play for each note of a pattern that starts in the steps from from up to to.
func strokes(pattern string, from, to int, play func(step int, symbol byte, steps int)) {
	if len(pattern)%barSteps != 0 {
		panic(fmt.Sprintf("the pattern %q is not whole bars", pattern))
	}
	for step := from; step < to && pattern != ""; step++ {
		at := step % len(pattern)
		if symbol := pattern[at]; symbol != '.' && symbol != '-' {
			after := pattern[at+1:]
			play(step, symbol, 1+len(after)-len(strings.TrimLeft(after, "-")))
		}
	}
}

func (a *arranger) section(s section) {
	names := strings.Fields(s.chords)
	steps := len(names) * barSteps
	if s.drums != nil {
		a.play(0, voicing{instrument: crash}, 1, -0.4, 0.2)
	}
	a.drums(s.drums, 0, steps-barSteps)
	a.drums(a.song.fill, steps-barSteps, steps)
	for bar, name := range names {
		a.accompany(s, parseChord(name), bar*barSteps)
	}
	if s.melody != "" {
		a.melody(s, len(names))
	}
	a.start += steps
}

func (a *arranger) drums(drums []drum, from, to int) {
	for _, d := range drums {
		pan := map[instrument]float32{hat: 0.35, openHat: 0.35, tom: -0.3, woodblock: -0.5}[d.instrument]
		strokes(d.pattern, from, to, func(step int, symbol byte, _ int) {
			gain := float32(1)
			if symbol == 'o' {
				gain = 0.45
			}
			a.play(step, voicing{instrument: d.instrument}, gain, pan, 0)
		})
	}
}

func (a *arranger) accompany(s section, chord []int, from int) {
	// Each part keeps to its own octave, so chords move by small steps and the
	// parts stay out of each other's way.
	const bassFloor, chordFloor, arpeggioFloor = 33, 55, 62
	above := func(floor, key int) int { return floor + (key+120-floor)%12 }

	strokes(s.bass, from, from+barSteps, func(step int, symbol byte, steps int) {
		interval := map[byte]int{'3': chord[1] - chord[0], '5': 7, '8': 12}[symbol]
		a.play(step, voicing{a.song.bass, above(bassFloor, chord[0]) + interval, steps}, 1, 0, 0)
	})
	strokes(s.comp, from, from+barSteps, func(step int, _ byte, steps int) {
		for i, key := range chord {
			a.play(step, voicing{a.song.chords, above(chordFloor, key), steps}, 1, []float32{-0.6, 0.6, -0.2, 0.3}[i], 0.2)
		}
	})
	var ladder []int
	for _, key := range chord {
		ladder = append(ladder, above(arpeggioFloor, key))
	}
	slices.Sort(ladder)
	strokes(s.arpeggio, from, from+barSteps, func(step int, symbol byte, _ int) {
		rung := int(symbol - '0')
		key := ladder[rung%len(ladder)] + rung/len(ladder)*12
		a.play(step, voicing{a.song.arpeggio, key, 1}, 1-0.25*float32(step%2), 0.2*float32(rung)-0.5, 0.35)
	})
}

func (a *arranger) melody(s section, bars int) {
	step, steps := 0, 0
	for bar, text := range strings.Split(s.melody, "|") {
		for word := range strings.FieldsSeq(text) {
			name, length, ok := strings.Cut(word, ":")
			if ok {
				steps, _ = strconv.Atoi(length)
			}
			if name != "r" {
				key, octave := parsePitch(name)
				a.play(step, voicing{s.lead, key + 12*int(octave[0]-'0'+1), steps}, 1, 0.05, 0.4)
			}
			step += steps
		}
		if step != (bar+1)*barSteps {
			panic(fmt.Sprintf("the bar %q is not %d steps", text, barSteps))
		}
	}
	if step != bars*barSteps {
		panic(fmt.Sprintf("the melody over %q is not %d bars", s.chords, bars))
	}
}

// parsePitch reads a letter and any sharp or flat, as semitones above C.
func parsePitch(text string) (key int, rest string) {
	key = strings.IndexByte("C.D.EF.G.A.B", text[0])
	if rest, ok := strings.CutPrefix(text[1:], "#"); ok {
		return key + 1, rest
	}
	if rest, ok := strings.CutPrefix(text[1:], "b"); ok {
		return key - 1, rest
	}
	return key, text[1:]
}

// parseChord returns a chord's keys, root first.
func parseChord(name string) []int {
	root, quality := parsePitch(name)
	keys := map[string][]int{
		"": {0, 4, 7}, "m": {0, 3, 7}, "sus": {0, 5, 7}, "7": {0, 4, 7, 10}, "m7": {0, 3, 7, 10}, "maj7": {0, 4, 7, 11},
	}[quality]
	for i := range keys {
		keys[i] += root
	}
	return keys
}
