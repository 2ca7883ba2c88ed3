//go:build !js

package main

import (
	"context"
	"io"
	"testing"
	"time"
)

func TestTwoPlayToTheSameChecksum(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	host, err := meet(ctx, "127.0.0.1:0", "")
	if err != nil {
		t.Fatal(err)
	}
	guest, err := meet(ctx, "", host.Invite())
	if err != nil {
		t.Fatal(err)
	}
	const frames = 120
	theirs := make(chan uint64)
	go func() {
		sum, err := play(ctx, guest, frames, io.Discard)
		if err != nil {
			t.Errorf("guest: %v", err)
		}
		theirs <- sum
	}()
	ours, err := play(ctx, host, frames, io.Discard)
	if guests := <-theirs; err != nil || ours == 0 || ours != guests {
		t.Errorf("the host ended on %x (%v) and the guest on %x", ours, err, guests)
	}
}
