package lossylink

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxTraceBytes = 64 << 20

// Trace is the rising times at which a link lets packets pass. After the last, it repeats.
type Trace []time.Duration

// ReadTrace reads Mahimahi's format, in which each line is a time in milliseconds.
func ReadTrace(in io.Reader) (Trace, error) {
	var trace Trace
	limited := &io.LimitedReader{R: in, N: maxTraceBytes + 1}
	lines := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	for number := 1; lines.Scan() && limited.N > 0; number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" {
			continue
		}
		millis, err := strconv.ParseUint(line, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("line %d: %.20q is not a whole number of milliseconds", number, line)
		}
		switch at := time.Duration(millis) * time.Millisecond; {
		case len(trace) == 0 || at > trace[len(trace)-1]:
			trace = append(trace, at)
		case at < trace[len(trace)-1]:
			return nil, fmt.Errorf("line %d: %d is earlier than the time before it", number, millis)
		}
	}
	switch {
	case limited.N == 0:
		return nil, fmt.Errorf("a trace is at most %d MiB", maxTraceBytes>>20)
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return nil, errors.New("not a trace: a line is far too long")
	case lines.Err() != nil:
		return nil, lines.Err()
	case len(trace) == 0 || trace[len(trace)-1] == 0:
		return nil, errors.New("the trace has no time after 0")
	}
	return trace, nil
}

// next returns the first chance from now on. With no trace that is now.
func (t Trace) next(now time.Duration) time.Duration {
	if len(t) == 0 {
		return now
	}
	within := now % t[len(t)-1]
	i, _ := slices.BinarySearch(t, within)
	return now - within + t[i]
}
