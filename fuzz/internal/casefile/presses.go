package casefile

// Words is one input: its bytes, as package inputbytes has them, eight to a word.
type Words [MaxWords]uint64

// Presses is one player's input for each frame from 1.
type Presses struct {
	// Inputs has the first word of each input, and MoreInputs each of the others.
	Inputs     Track   `json:"inputs"`
	MoreInputs []Track `json:"more_inputs,omitempty"`
}

// Tracks returns the track of each word. They are not copies.
func (p *Presses) Tracks() []Track { return append([]Track{p.Inputs}, p.MoreInputs...) }

// At returns the input of a frame.
func (p *Presses) At(frame int) (input Words) {
	input[0] = p.Inputs.at(frame)
	for i, track := range p.MoreInputs {
		input[1+i] = track.at(frame)
	}
	return input
}

// Press adds the input of the next frame.
func (p *Presses) Press(input []uint64) {
	p.Inputs = append(p.Inputs, input[0])
	for i, word := range input[1:] {
		if i == len(p.MoreInputs) {
			p.MoreInputs = append(p.MoreInputs, nil)
		}
		p.MoreInputs[i] = append(p.MoreInputs[i], word)
	}
}

// Release makes the inputs neutral on the frames after from, up to and including to.
func (p *Presses) Release(from, to int) {
	for _, track := range p.Tracks() {
		clear(track[min(from, len(track)):min(to, len(track))])
	}
}

// LeadIn is frames that are played once, offline and unchecked, to reach the state from
// which every machine starts. It never changes, so cases share one, and the parts of it.
type LeadIn struct {
	Before *LeadIn   `json:"-"`
	Frames int       `json:"frames"` // after those of Before
	Slots  []Presses `json:"slots"`  // which may go on past Frames
}

// Length returns all its frames, and 0 for nil.
func (l *LeadIn) Length() (frames int) {
	for ; l != nil; l = l.Before {
		frames += l.Frames
	}
	return frames
}

// Whole returns it in one part, which is how it is stored.
func (l *LeadIn) Whole() *LeadIn {
	if l == nil {
		return nil
	}
	whole := l.Before.Whole()
	if whole == nil {
		whole = &LeadIn{Slots: make([]Presses, len(l.Slots))}
	}
	whole.Frames += l.Frames
	for slot, presses := range l.Slots {
		for frame := 1; frame <= l.Frames; frame++ {
			input := presses.At(frame)
			whole.Slots[slot].Press(input[:1+len(presses.MoreInputs)])
		}
	}
	return whole
}

// Sums lets one processor check another. Low has, in hex, the low 16 bits of a chained
// checksum: of the set-up's first state, of the state after the lead-in, and of each frame.
type Sums struct {
	Build     string `json:"build"`
	Processor string `json:"processor"`
	Low       string `json:"low"`
}
