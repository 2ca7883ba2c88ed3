package fuzz

import (
	"math/bits"
	"slices"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

// This file is the changes that a shrinker tries.

// endSooner ends the match at the failure, or as soon after as it still shows:
// a wrong guess may need later frames to be rolled back.
func (s *shrinker[G, S, I]) endSooner() {
	for _, margin := range []int{0, 1, 4, 16, 64} {
		if last := max(s.Frame+margin, 1); last >= s.Case.Frames || s.try(func(c *casefile.Case[G]) { c.Cut(last, c.Frames) }) {
			return
		}
	}
}

func (s *shrinker[G, S, I]) dropFaults() {
	for size := len(s.Case.Faults); size > 0; size /= 2 {
		for at := 0; at+size <= len(s.Case.Faults); {
			if !s.try(func(c *casefile.Case[G]) { c.Faults = slices.Delete(c.Faults, at, at+size) }) {
				at += size
			}
		}
	}
}

// faultsFirst tries a brief match with every fault at its start, which is all
// that a bug of the network needs.
func (s *shrinker[G, S, I]) faultsFirst() {
	for _, at := range []int{0, 500} {
		if s.Case.Frames > brief && s.try(func(c *casefile.Case[G]) {
			c.Cut(brief, c.Frames)
			for i := range c.Faults {
				c.Faults[i].At = min(c.Faults[i].At, at)
			}
		}) {
			s.endSooner()
		}
	}
}

// plainFaults makes each fault a commoner kind, start at once, last throughout and do less.
func (s *shrinker[G, S, I]) plainFaults() {
	for i := range s.Case.Faults {
		for _, plainer := range []func(*casefile.Fault){
			func(f *casefile.Fault) {
				switch f.Kind {
				case casefile.Crash:
					f.Kind = casefile.Hitch
				case casefile.Burst, casefile.Backlog:
					f.Kind, f.Amount = casefile.Outage, 0
				}
			},
			func(f *casefile.Fault) { f.At, f.For = 0, 0 },
			func(f *casefile.Fault) { f.At = 0 },
			func(f *casefile.Fault) { f.At /= 2 },
			func(f *casefile.Fault) { f.For /= 2 },
			func(f *casefile.Fault) { f.Amount /= 2 },
			func(f *casefile.Fault) { f.Both = false },
		} {
			for {
				f := s.Case.Faults[i]
				plainer(&f)
				if f == s.Case.Faults[i] || !s.try(func(c *casefile.Case[G]) { c.Faults[i] = f }) {
					break
				}
			}
		}
	}
}

func (s *shrinker[G, S, I]) plainSessions() {
	for depth := 1; depth < s.Case.Depth; depth *= 2 {
		s.try(func(c *casefile.Case[G]) { c.Depth = depth })
	}
	if s.Case.Origin != (casefile.Origin{}) {
		s.try(func(c *casefile.Case[G]) { c.Origin = casefile.Origin{} })
	}
	for s.Case.Padding > 0 && !s.try(func(c *casefile.Case[G]) { c.Padding = 0 }) {
		if !s.try(func(c *casefile.Case[G]) { c.Padding /= 2 }) {
			break
		}
	}
	for slot, p := range s.Case.Peers {
		if p.Sparse || p.RunAhead > 0 || p.Lockstep || p.Ease {
			s.try(func(c *casefile.Case[G]) {
				own := &c.Peers[slot]
				own.Sparse, own.RunAhead, own.Lockstep, own.Ease = false, 0, false, false
			})
		}
		if p.With != nil || p.Empty {
			s.try(func(c *casefile.Case[G]) { c.Peers[slot].With, c.Peers[slot].Empty = nil, false })
		}
		if p.Window != usualWindow {
			s.try(func(c *casefile.Case[G]) { c.Peers[slot].Window = usualWindow })
		}
		if p.Delay > 0 {
			s.try(func(c *casefile.Case[G]) {
				c.Peers[slot].Release(0, p.Delay)
				c.Peers[slot].Delay = 0
			})
		}
	}
}

func (s *shrinker[G, S, I]) plainSetup() {
	for s.game.Simpler != nil && s.Case.LeadIn == nil && s.trySimplerSetup() {
		s.endSooner()
	}
}

func (s *shrinker[G, S, I]) trySimplerSetup() bool {
	for setup, sooner := range s.game.Simpler(s.Case.Setup) {
		if s.try(func(c *casefile.Case[G]) {
			c.Setup = setup
			c.Cut(0, min(sooner, c.Frames-1))
		}) {
			return true
		}
	}
	return false
}

// cutFrames tries the longest cuts first, and those from the start before the
// rest, since what led up to a failure is seldom needed.
func (s *shrinker[G, S, I]) cutFrames() {
	for keep := 1; keep < s.Case.Frames; keep += 1 + keep/4 {
		if s.try(func(c *casefile.Case[G]) { c.Cut(0, c.Frames-keep) }) {
			s.endSooner()
		}
	}
	// Fine cuts in a long case would spend the budget on little.
	for size := s.Case.Frames / 2; size > s.Case.Frames/64; size /= 2 {
		for at := 0; at+size <= s.Case.Frames; {
			if s.try(func(c *casefile.Case[G]) { c.Cut(at, at+size) }) {
				s.endSooner()
			} else {
				at += size
			}
		}
	}
}

func (s *shrinker[G, S, I]) releaseInputs() {
	for size := s.Case.Frames; size > s.Case.Frames/64; size /= 2 {
		for slot := range s.Case.Peers {
			for at := 0; at < len(s.Case.Peers[slot].Inputs); at += size {
				pressed := func(track casefile.Track) bool {
					return at < len(track) && slices.Max(track[at:min(at+size, len(track))]) != 0
				}
				if slices.ContainsFunc(s.Case.Peers[slot].Tracks(), pressed) {
					s.try(func(c *casefile.Case[G]) { c.Peers[slot].Release(at, at+size) })
				}
			}
		}
	}
}

// releaseButtons lets go of one bit at a time, in each input that is left. The
// high bits go first, since games keep what matters least there.
func (s *shrinker[G, S, I]) releaseButtons() {
	for slot, p := range s.Case.Peers {
		for word, track := range slices.Backward(p.Tracks()) {
			for from, to := range track.Runs {
				s.releaseBits(track[from], func(c *casefile.Case[G]) []uint64 { return c.Peers[slot].Tracks()[word][from:to] })
			}
		}
	}
}

// releaseBits tries a run of one input without each of the bits that it holds.
func (s *shrinker[G, S, I]) releaseBits(held uint64, runOf func(*casefile.Case[G]) []uint64) {
	for held != 0 {
		bit := uint64(1) << (bits.Len64(held) - 1)
		held &^= bit
		s.try(func(c *casefile.Case[G]) {
			run := runOf(c)
			for i := range run {
				run[i] &^= bit
			}
		})
	}
}
