package inspector

import (
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/fields"
	"github.com/backstep-game/backstep/internal/recording"
)

// data is what page.js reads. A number that stands for text is an index in Texts.
type data struct {
	Title       string   `json:"title"`
	Summary     string   `json:"summary"`
	Differs     bool     `json:"differs"`
	Frame       int      `json:"frame"`
	OpenAt      int      `json:"openAt"`
	Notes       []string `json:"notes"`
	Legend      []string `json:"legend"`
	Players     []string `json:"players"`
	FrameMillis float64  `json:"frameMillis"`
	// The timelines cover First to Last, and only the frames in Listed have fields.
	First  int    `json:"first"`
	Last   int    `json:"last"`
	Listed [2]int `json:"listed"`

	Sides  []timeline `json:"sides"`
	Texts  []string   `json:"texts"`
	Shapes [][]int    `json:"shapes"` // the names of a state's fields, in order
	States []state    `json:"states"`

	textIndex, shapeIndex map[string]int
}

// timeline has an entry in each list for every frame from First.
type timeline struct {
	Name      string   `json:"name"`
	About     string   `json:"about"`
	Slots     []int    `json:"slots"`
	First     int      `json:"first"`
	Checksums []string `json:"checksums"`
	Inputs    [][]int  `json:"inputs"` // by slot; -1 for none
	States    []int    `json:"states"` // indexes in data.States; -1 for none

	// These are empty if the recording has no timeline. Late is, by slot, how many frames
	// had been stepped on a guess when the input came: 0 or less if it came in time.
	Late       [][]int `json:"late"`
	RolledBack []int   `json:"rolledBack"`
	Stalls     []int   `json:"stalls"`
}

// state is a list of fields, as the changes from an earlier one.
type state struct {
	Base  int   `json:"base"` // -1 for none
	Shape int   `json:"shape"`
	Set   []int `json:"set"` // a name, its value, a name...

	depth int
}

// maxDepth is the most states that the page goes back through to rebuild one.
const maxDepth = 200

func (p *Page) data(listed int) *data {
	one := p.Sides[0]
	d := &data{
		Title: one.Title(), Summary: p.Summary, Differs: p.Differs, Notes: p.Notes, Legend: one.Code.Legend(), Players: one.Names,
		FrameMillis: one.Game.FrameTime.Seconds() * 1000, First: one.First(),
		textIndex: map[string]int{}, shapeIndex: map[string]int{},
	}
	for _, side := range p.Sides {
		d.First, d.Last = min(d.First, side.First()), max(d.Last, side.Last())
	}
	d.Frame, d.OpenAt = p.Frame, min(max(p.OpenAt, d.First), d.Last)
	d.First, d.Last = d.around(timelineFrames)
	d.Listed[0], d.Listed[1] = d.around(listed)
	for _, side := range p.Sides {
		d.Sides = append(d.Sides, d.timelineOf(side))
	}
	d.addStates(p.Sides)
	return d
}

// around returns a span of so many frames, with OpenAt as near its middle as can be.
func (d *data) around(frames int) (first, last int) {
	first = max(min(d.OpenAt-frames/2, d.Last-frames), d.First)
	return first, min(first+frames, d.Last)
}

func (d *data) text(s string) int {
	index, known := d.textIndex[s]
	if !known {
		index = len(d.Texts)
		d.Texts, d.textIndex[s] = append(d.Texts, s), index
	}
	return index
}

func (d *data) timelineOf(side Side) timeline {
	t := timeline{Name: side.Name, About: side.Maker.String(), Slots: side.Maker.Slots, First: max(side.First(), d.First)}
	word := side.Word
	if word == nil {
		word = side.Code.Word
	}
	t.Inputs = make([][]int, side.Game.Players)
	for frame := t.First; frame <= min(side.Last(), d.Last); frame++ {
		t.Checksums, t.States = append(t.Checksums, recording.Sum(side.Checksum(frame)).String()), append(t.States, -1)
		for slot := range t.Inputs {
			input := -1
			if frame > side.First() {
				input = d.text(word(side.Input(frame, slot)))
			}
			t.Inputs[slot] = append(t.Inputs[slot], input)
		}
	}
	t.addTicks(side.Recording)
	return t
}

func (t *timeline) addTicks(r *recording.Recording) {
	frames := len(t.Checksums)
	var before recording.Tick
	for tick := range r.Ticks() {
		if t.Late == nil {
			t.RolledBack, t.Stalls = make([]int, frames), make([]int, frames)
			for range tick.Received {
				t.Late = append(t.Late, make([]int, frames))
			}
			before = recording.Tick{Frame: tick.Frame, Received: slices.Clone(tick.Received)}
		}
		if at := tick.Frame - t.First; at >= 0 && at < frames {
			t.RolledBack[at] = max(t.RolledBack[at], tick.RolledBack)
			if tick.Stalled {
				t.Stalls[at]++
			}
		}
		for slot, received := range tick.Received {
			for frame := max(before.Received[slot]+1, t.First); frame <= min(received, t.First+frames-1); frame++ {
				t.Late[slot][frame-t.First] = before.Frame - frame + 1
			}
			before.Received[slot] = max(before.Received[slot], received)
		}
		before.Frame = tick.Frame
	}
}

// addStates gives each state as the changes from the last, which is another side's of
// the same frame or one of the frame before.
func (d *data) addStates(sides []Side) {
	var (
		listers []func(int) []fields.Field
		last    []fields.Field
	)
	for _, side := range sides {
		listers = append(listers, side.Code.NewLister())
	}
	for frame := d.Listed[0]; frame <= d.Listed[1]; frame++ {
		for i, list := range listers {
			t := &d.Sides[i]
			if frame < t.First || frame >= t.First+len(t.States) {
				continue
			}
			if now := list(frame); now != nil {
				t.States[frame-t.First], last = d.addState(now, last), now
			}
		}
	}
}

func (d *data) addState(list, last []fields.Field) (index int) {
	index = len(d.States)
	if slices.Equal(list, last) {
		return index - 1
	}
	s := state{Base: -1, Set: []int{}}
	if index > 0 && d.States[index-1].depth < maxDepth {
		s.Base, s.depth = index-1, d.States[index-1].depth+1
	}
	if slices.EqualFunc(list, last, func(a, b fields.Field) bool { return a.Name == b.Name }) {
		s.Shape = d.States[index-1].Shape
	} else {
		s.Shape = d.shapeOf(list)
	}
	for i, f := range list {
		if s.Base < 0 || i >= len(last) || last[i] != f {
			s.Set = append(s.Set, d.text(f.Name), d.text(f.Value+"\x00"+f.Number))
		}
	}
	d.States = append(d.States, s)
	return index
}

func (d *data) shapeOf(list []fields.Field) int {
	names := make([]int, len(list))
	for i, f := range list {
		names[i] = d.text(f.Name)
	}
	key := fmt.Sprint(names)
	if _, known := d.shapeIndex[key]; !known {
		d.shapeIndex[key], d.Shapes = len(d.Shapes), append(d.Shapes, names)
	}
	return d.shapeIndex[key]
}
