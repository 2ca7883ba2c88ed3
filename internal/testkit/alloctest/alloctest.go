// Package alloctest counts allocations for tests that demand none at all over a
// long run. testing.AllocsPerRun cannot serve those: it counts the whole process,
// where the runtime's own goroutines now and then allocate something.
package alloctest

import (
	"runtime"
	"strings"
)

// Count runs f twice, and returns how many allocations the second run made on
// any goroutine, apart from the runtime's own. Several very small objects can
// count as one. Do not call it from parallel tests.
func Count(f func()) int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 0
	before := profiled()
	f()
	// The profile sees very small objects only when they begin a block of 16
	// bytes, and reading the statistics makes the next one do so.
	runtime.ReadMemStats(new(runtime.MemStats))
	runtime.MemProfileRate = 1
	f()
	runtime.MemProfileRate = 0
	return profiled() - before
}

func profiled() (count int) {
	// The profile is up to two collections behind.
	runtime.GC()
	runtime.GC()
	var records []runtime.MemProfileRecord
	n := 0
	for whole := false; !whole; {
		records = make([]runtime.MemProfileRecord, n+64)
		n, whole = runtime.MemProfile(records, true)
	}
	for _, record := range records[:n] {
		if !foreign(record.Stack()) {
			count += int(record.AllocObjects)
		}
	}
	return count
}

// foreign reports whether an allocation was made by the runtime for itself, or
// by profiled, since the first one after a change of rate is always recorded.
func foreign(stack []uintptr) bool {
	for frames := runtime.CallersFrames(stack); ; {
		frame, more := frames.Next()
		if frame.Function != "" && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return strings.HasSuffix(frame.Function, "/alloctest.profiled")
		}
		if !more {
			return true
		}
	}
}
