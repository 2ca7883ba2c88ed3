package fuzzer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const (
	formatVersion = 1
	maxFileBytes  = 8 << 20
	// Bytes alone would not bound memory: "{}," becomes a struct many times its size.
	maxFileCommas = 310_000
)

type stamp struct {
	Version int `json:"fuzz_case"`
}

type file[G any] struct {
	stamp
	Case[G]
}

// Encode returns the case as JSON, with a line for each peer and each fault.
func (c *Case[G]) Encode() ([]byte, error) {
	compact, err := json.Marshal(file[G]{stamp{formatVersion}, *c})
	if err != nil {
		return nil, fmt.Errorf("encoding a fuzz case: %w", err)
	}
	// The game comes last, so the first of each of these is ours.
	ours, game, _ := strings.Cut(string(compact), `,"game":`)
	ours = strings.NewReplacer(
		`,"found":`, ",\n \"found\":", `,"frames":`, ",\n \"frames\":", `,"luck":`, ",\n \"luck\":",
		`,"peers":`, ",\n \"peers\":", `,"faults":`, ",\n \"faults\":",
		`{"delay":`, "\n  {\"delay\":", `{"kind":`, "\n  {\"kind\":",
	).Replace(ours)
	return []byte(ours + ",\n \"game\":" + game + "\n"), nil
}

// Decode reads what Encode wrote. It leaves the set-up for Target.Open to check.
func Decode[G any](in io.Reader) (*Case[G], error) {
	data, err := io.ReadAll(io.LimitReader(in, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes || bytes.Count(data, []byte{','}) > maxFileCommas {
		return nil, fmt.Errorf("too large: a fuzz case is at most %d MiB, with %d commas", maxFileBytes>>20, maxFileCommas)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var f file[G]
	if err := json.Unmarshal(data, &f.stamp); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte{'\n'}), err)
		}
		return nil, fmt.Errorf("not a fuzz case, or a damaged one: %w", err)
	}
	switch {
	case f.Version < 1:
		return nil, errors.New(`not a fuzz case: it has no "fuzz_case" version`)
	case f.Version > formatVersion:
		return nil, fmt.Errorf("made by a newer release: its version is %d, and this release reads up to %d", f.Version, formatVersion)
	}
	// A short run stands for many inputs, so count the peers before reading any.
	var counted struct{ Peers []struct{} }
	if json.Unmarshal(data, &counted) == nil && len(counted.Peers) > MaxPeers {
		return nil, fmt.Errorf("too large: a fuzz case has at most %d peers", MaxPeers)
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&f); err != nil {
		return nil, fmt.Errorf("a damaged fuzz case: %w", err)
	}
	if err := f.validate(); err != nil {
		return nil, fmt.Errorf("a damaged fuzz case: %w", err)
	}
	return &f.Case, nil
}

// Track is a player's input for each frame from 1. It is stored as runs of hex,
// such as "0*12 18 8*3".
type Track []uint64

// MarshalText writes the runs.
func (t Track) MarshalText() (text []byte, _ error) {
	for from, to := range t.runs {
		if from > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendUint(text, t[from], 16)
		if to-from > 1 {
			text = fmt.Appendf(text, "*%d", to-from)
		}
	}
	return text, nil
}

// UnmarshalText reads the runs.
func (t *Track) UnmarshalText(text []byte) error {
	*t = nil
	for run := range strings.FieldsSeq(string(text)) {
		digits, times, repeated := strings.Cut(run, "*")
		if !repeated {
			times = "1"
		}
		input, errInput := strconv.ParseUint(digits, 16, 64)
		count, errCount := strconv.ParseUint(times, 10, 64)
		if errInput != nil || errCount != nil {
			return fmt.Errorf("%.40q is not a run of inputs, such as 1a*3", run)
		}
		if count > uint64(MaxFrames-len(*t)) {
			return fmt.Errorf("a player has inputs for more than %d frames", MaxFrames)
		}
		*t = append(*t, slices.Repeat(Track{input}, int(count))...)
	}
	return nil
}

// runs yields the bounds of each stretch of one input.
func (t Track) runs(yield func(from, to int) bool) {
	for from, to := 0, 0; from < len(t); from = to {
		for to < len(t) && t[to] == t[from] {
			to++
		}
		if !yield(from, to) {
			return
		}
	}
}
