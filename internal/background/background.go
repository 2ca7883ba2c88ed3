// Package background keeps what can block, such as a disk or a terminal, out of
// a tick. It owns the goroutines that do that work, and knows nothing of what
// the work is.
package background

// Start hands a piece of work to a worker of its own, and returns the function
// that wakes it. After each wake, work is called at least once more, never on the
// caller's stack and never twice at a time, until it reports that it has
// finished. Waking neither waits nor allocates.
//
// The nil Start uses a goroutine. The party fuzzer's runs work in virtual time.
type Start func(work func() (finished bool)) (wake func())

// Worker calls s, or starts a goroutine if s is nil.
func (s Start) Worker(work func() (finished bool)) (wake func()) {
	if s != nil {
		return s(work)
	}
	woken := make(chan struct{}, 1)
	go func() {
		for range woken {
			if work() {
				return
			}
		}
	}()
	return func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}
