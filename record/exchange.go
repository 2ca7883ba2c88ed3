package record

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/recording/anygame"
	"github.com/backstep-game/backstep/rollback"
)

// After a desync each peer sends the others a recording, in the session's datagrams:
//
//	mark    8 bytes   which no packet of rollback's begins with, but by a 2^-64 chance
//	size    4         of the sender's recording
//	chunk   4         which of its chunks follows
//	held    4         how many of the receiver's chunks the sender has, with no gap
const (
	mark       = "\xffdesync\x00"
	leadBytes  = len(mark) + 12
	chunkBytes = 1024

	chunksPerTick = 4
	// window is how far past the acknowledgement a sender goes before it starts again from there.
	window = 64
	// linger lets the last acknowledgement get through.
	linger = time.Second / 2
)

var le = binary.LittleEndian

func isEvidence(packet []byte) bool { return bytes.HasPrefix(packet, []byte(mark)) }

func chunksOf(data []byte) int { return (len(data) + chunkBytes - 1) / chunkBytes }

// exchange is one machine's side of that.
type exchange struct {
	begun      bool
	ours       []byte
	peers      []transfer // by slot
	progressAt time.Duration
	packets    []rollback.Packet
}

type transfer struct {
	awaited     bool // it is still in the match
	next, acked int  // of our chunks
	theirs      []byte
	arrived     []bool
	held        int
}

func (t *transfer) whole() bool { return t.theirs != nil && t.held == len(t.arrived) }

func (e *exchange) begin(now time.Duration, ours []byte) {
	e.begun, e.ours, e.progressAt = true, ours, now
}

func (e *exchange) receive(now time.Duration, from int, packet []byte) error {
	if len(packet) < leadBytes || from < 0 || from >= len(e.peers) {
		return rollback.ErrInvalidPacket
	}
	if !e.begun {
		return nil // It is of an earlier match, or will come again.
	}
	t, lead, data := &e.peers[from], packet[len(mark):], packet[leadBytes:]
	size, chunk, held := le.Uint32(lead), le.Uint32(lead[4:]), le.Uint32(lead[8:])
	if size > anygame.MaxEvidence || chunk > size/chunkBytes || t.theirs != nil && int(size) != len(t.theirs) ||
		len(data) != 0 && len(data) != int(min(chunkBytes, size-chunk*chunkBytes)) || held > uint32(chunksOf(e.ours)) {
		return rollback.ErrInvalidPacket
	}
	if t.theirs == nil {
		t.theirs = make([]byte, size)
		t.arrived = make([]bool, chunksOf(t.theirs))
	}
	if int(held) > t.acked {
		t.acked, e.progressAt = int(held), now
	}
	if len(data) > 0 && !t.arrived[chunk] {
		copy(t.theirs[chunk*chunkBytes:], data)
		t.arrived[chunk], e.progressAt = true, now
	}
	for t.held < len(t.arrived) && t.arrived[t.held] {
		t.held++
	}
	return nil
}

// flush adds to a tick's packets some chunks for each machine that they go to.
func (e *exchange) flush(send []rollback.Packet) []rollback.Packet {
	e.packets = append(e.packets[:0], send...)
	for slot := range e.peers {
		t := &e.peers[slot]
		t.awaited = slices.ContainsFunc(send, func(p rollback.Packet) bool { return p.To == slot })
		for i := 0; t.awaited && i < max(min(chunksPerTick, chunksOf(e.ours)-t.acked), 1); i++ {
			e.packets = append(e.packets, rollback.Packet{To: slot, Data: t.nextPacket(e.ours)})
		}
	}
	return e.packets
}

func (t *transfer) nextPacket(ours []byte) []byte {
	if t.next < t.acked || t.next >= min(t.acked+window, chunksOf(ours)) {
		t.next = t.acked
	}
	var chunk int
	var data []byte // none once the peer has all
	if t.acked < chunksOf(ours) {
		chunk, data = t.next, ours[t.next*chunkBytes:min((t.next+1)*chunkBytes, len(ours))]
		t.next++
	}
	packet := le.AppendUint32(le.AppendUint32([]byte(mark), uint32(len(ours))), uint32(chunk))
	return append(le.AppendUint32(packet, uint32(t.held)), data...)
}

func (e *exchange) over(now, timeout time.Duration) bool {
	unfinished := func(t transfer) bool { return t.awaited && (!t.whole() || t.acked < chunksOf(e.ours)) }
	return now-e.progressAt > timeout || now-e.progressAt > linger && !slices.ContainsFunc(e.peers, unfinished)
}
