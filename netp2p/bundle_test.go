//go:build !js

package netp2p

import (
	"bytes"
	"testing"
)

func TestABundleKeepsAllButSpareEchoes(t *testing.T) {
	record := func(mark byte, size int) []byte { return bytes.Repeat([]byte{mark}, size) }
	gaps, data := record('g', echoBytes+4), record('d', shortestData)
	kept := map[byte]int{}
	for range 200 {
		var b bundle
		for _, r := range [][]byte{gaps, record('a', echoBytes), gaps, record('f', echoBytes), data} {
			b.add(r)
		}
		echo := b.records[len(gaps)]
		if want := bytes.Join([][]byte{gaps, record(echo, echoBytes), gaps, data}, nil); !bytes.Equal(b.records, want) {
			t.Fatalf("got %s, want %s", b.records, want)
		}
		kept[echo]++
	}
	if kept['a'] == 0 || kept['f'] == 0 {
		t.Errorf("one kind of echo never got through: %v", kept)
	}
}
