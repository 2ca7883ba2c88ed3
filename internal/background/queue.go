package background

import (
	"context"
	"fmt"
	"io"
	"sync"
)

// MaxJobs is how many a Queue holds.
const MaxJobs = 4096

// Queue runs, in order, the jobs that write to a terminal, a pipe or a log that
// may stop taking them. Adding one never waits: past MaxJobs they are dropped and
// counted. It has a worker only while there are some, and is safe for concurrent use.
type Queue struct {
	start  Start
	report func(dropped int)

	mu      sync.Mutex
	jobs    []func()
	dropped int
	emptied chan struct{} // nil while there is no worker
}

// NewQueue calls report, as a job, where others have been dropped.
func NewQueue(start Start, report func(dropped int)) *Queue {
	return &Queue{start: start, report: report}
}

// Add queues a job.
func (q *Queue) Add(job func()) {
	q.mu.Lock()
	if len(q.jobs) == MaxJobs {
		q.dropped++
	} else {
		q.jobs = append(q.jobs, job)
	}
	idle := q.emptied == nil
	if idle {
		q.emptied = make(chan struct{})
	}
	q.mu.Unlock()
	if idle {
		wake := q.start.Worker(q.drain)
		wake()
	}
}

func (q *Queue) drain() (finished bool) {
	for {
		q.mu.Lock()
		jobs, dropped := q.jobs, q.dropped
		q.jobs, q.dropped = nil, 0
		if len(jobs) == 0 {
			close(q.emptied)
			q.emptied = nil
		}
		q.mu.Unlock()
		if len(jobs) == 0 {
			return true
		}
		for _, job := range jobs {
			job()
		}
		if dropped > 0 {
			q.report(dropped)
		}
	}
}

// Flush waits until the queue is empty or ctx ends, and reports whether it is empty.
func (q *Queue) Flush(ctx context.Context) bool {
	q.mu.Lock()
	emptied := q.emptied
	q.mu.Unlock()
	if emptied == nil {
		return true
	}
	select {
	case <-emptied:
		return true
	case <-ctx.Done():
		return false
	}
}

// Terminal is a Queue of writes to one stream.
type Terminal struct {
	*Queue
	out io.Writer
}

// NewTerminal says on the stream itself how many lines were dropped.
func NewTerminal(start Start, out io.Writer) *Terminal {
	return &Terminal{NewQueue(start, func(dropped int) {
		fmt.Fprintf(out, "(%d lines were dropped while nothing read them)\n", dropped)
	}), out}
}

// Write queues a line. It neither waits nor fails.
func (t *Terminal) Write(line []byte) (int, error) {
	text := string(line)
	t.Add(func() { fmt.Fprint(t.out, text) })
	return len(line), nil
}
