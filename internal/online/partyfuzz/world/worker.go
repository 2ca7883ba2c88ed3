package world

import (
	"iter"
	"slices"
	"time"
)

// Device is a disk or a terminal.
type Device struct {
	// Stalled counts the reasons why it does not answer.
	Stalled int
}

// stallCheck is how often a waiting worker looks at a stalled device.
const stallCheck = 20 * time.Millisecond

// worker runs background work as a coroutine, so that a device can hold it up in
// the middle of a call while the world goes on.
type worker struct {
	process *Process
	resume  func() (struct{}, bool)
	stop    func()
	yield   func(struct{}) bool
	woken   bool
	idle    bool
}

// stopped unwinds a worker whose program has died.
type stopped struct{}

// Background is a background.Start.
func (p *Process) Background(work func() (finished bool)) (wake func()) {
	k := &worker{process: p, idle: true}
	k.resume, k.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (stopped{}) {
				panic(cause)
			}
		}()
		k.yield = yield
		k.loop(work)
	})
	p.workers = append(p.workers, k)
	proceed := k.proceed
	return func() {
		k.woken = true
		if k.idle {
			k.idle = false
			p.After(p.world.upTo(time.Millisecond), proceed)
		}
	}
}

func (k *worker) loop(work func() bool) {
	for {
		k.woken = false
		if work() {
			k.process.workers = slices.DeleteFunc(k.process.workers, func(other *worker) bool { return other == k })
			return
		}
		if !k.woken {
			k.idle = true
			k.pause()
		}
	}
}

func (k *worker) proceed() {
	k.process.world.worker = k
	k.resume()
	k.process.world.worker = nil
}

func (k *worker) pause() {
	if !k.yield(struct{}{}) {
		panic(stopped{})
	}
}

func (k *worker) sleep(span time.Duration) {
	k.process.After(span, k.proceed)
	k.pause()
}

func (p *Process) stopWorkers() {
	workers := p.workers
	p.workers = nil
	for _, k := range workers {
		k.stop()
	}
}

// Use is a call to a device, which takes up to the given time, and then for as
// long as the device is stalled. Only a worker may make one.
func (p *Process) Use(device *Device, what string, takes time.Duration) {
	k := p.world.worker
	if k == nil {
		p.world.Blocked(p, what)
		return
	}
	if takes > 0 {
		k.sleep(p.world.upTo(takes))
	}
	for device.Stalled > 0 {
		k.sleep(stallCheck)
	}
}
