//go:build !unix

package main

import (
	"errors"
	"fmt"
	"time"
)

func cpuTime() (time.Duration, error) {
	return 0, fmt.Errorf("reading the CPU time: %w", errors.ErrUnsupported)
}
