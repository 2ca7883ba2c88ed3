//go:build unix

package main

import (
	"syscall"
	"time"
)

// cpuTime returns what the process has used on all its threads, the GL driver's among them.
func cpuTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}
