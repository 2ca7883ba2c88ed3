package rollback

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// Why Receive refused a packet. A refused packet changes nothing.
var (
	// ErrForeignPacket is a packet of another epoch, or one that was damaged.
	ErrForeignPacket = errors.New("rollback: the packet is not from this match")
	// ErrInvalidPacket is a packet that no honest peer would send, or one past
	// the number that a [Referee] reads from a client between two ticks.
	ErrInvalidPacket = errors.New("rollback: the packet breaks the protocol")
)

// Packet is a datagram to send. It may be lost, repeated or overtaken. A tick may
// return the same one several times: send each.
type Packet struct {
	// To is the slot to send it to. A [Client] sends only to its referee, and
	// leaves it 0.
	To int
	// Data is at most [MaxPacketBytes] long, and valid until the next Tick or Poll.
	Data []byte
}

// A packet, with numbers low byte first:
//
//	seal     2 bytes   CRC-32C of the rest, cut to 16 bits, XOR the epoch
//	flags    1         the slots that have a block (low 4 bits), and has*
//	head     2         the sender's last input frame, cut to 16 bits
//	acks     varints   for each other slot, head minus the last frame held
//	roster   2         if hasRoster: wanted, dropped, settled, agreed; 4 bits each
//	report   11 or so  if hasReport: stamp 2, echo 2, lag 2, a varint of
//	                   (head - checked frame)<<2 | verdict, chain 4
//	blocks             for each slot in flags: if hasCuts, a varint of how far
//	                   before the last frame held it ends; then runs
const (
	hasRoster = 1 << (4 + iota)
	hasReport
	hasEcho // the report's echo is meaningful
	hasCuts

	maxHeader = 2 + 1 + 2 + 3*5 + 2 + (6 + 5 + 4) + maxPlayers*5
)

// roster is the sender's view of the other players.
type roster struct {
	wanted  slots // whose inputs it asks to have forwarded; itself, while it resumes
	dropped slots // to whom it no longer listens
	settled slots // dropped, and their last frame is agreed
	agreed  slots // known to have ended on the same checksum
}

// check is the chained checksum of one of the sender's confirmed frames.
type check struct {
	frame   int
	chain   uint32
	verdict verdict
}

type verdict uint8

const (
	underWay verdict = iota
	lastFrame
	desynced
)

// timing is the part of a report that time sync reads.
type timing struct {
	stamp, echo uint16
	lag         int16
}

// span is the frames first to last.
type span struct{ first, last int }

// header is all of a packet but the inputs themselves.
type header struct {
	flags  uint8
	have   [maxPlayers]int
	roster roster
	timing timing
	check  check
	spans  [maxPlayers]span
}

func (h *header) blocks() slots { return slots(h.flags & 15) }

// Processors have an instruction for this CRC that is quick even on a few bytes.
var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func sealOf(packet []byte, epoch uint16) uint16 {
	return uint16(crc32.Checksum(packet[2:], castagnoli)) ^ epoch
}

// seal fills in the first two bytes of a finished packet.
func seal(packet []byte, epoch uint16) []byte {
	binary.LittleEndian.PutUint16(packet, sealOf(packet, epoch))
	return packet
}

func unseal(packet []byte, epoch uint16) (reader, error) {
	if len(packet) > MaxPacketBytes {
		return reader{}, ErrInvalidPacket
	}
	if len(packet) < 2 || binary.LittleEndian.Uint16(packet) != sealOf(packet, epoch) {
		return reader{}, ErrForeignPacket
	}
	return reader{rest: packet[2:]}, nil
}

// encode writes a packet from the given slot over b.
func encode[I Input](b []byte, h *header, log *inputLog[I], from int, epoch uint16) []byte {
	le := binary.LittleEndian
	head := h.have[from]
	b = append(b[:0], 0, 0, h.flags, byte(head), byte(head>>8))
	for slot := range log.players {
		if slot != from {
			b = binary.AppendVarint(b, int64(head-h.have[slot]))
		}
	}
	if r := h.roster; h.flags&hasRoster != 0 {
		b = append(b, byte(r.wanted|r.dropped<<4), byte(r.settled|r.agreed<<4))
	}
	if h.flags&hasReport != 0 {
		b = le.AppendUint16(b, h.timing.stamp)
		b = le.AppendUint16(b, h.timing.echo)
		b = le.AppendUint16(b, uint16(h.timing.lag))
		b = binary.AppendUvarint(b, uint64(head-h.check.frame)<<2|uint64(h.check.verdict))
		b = le.AppendUint32(b, h.check.chain)
	}
	for slot := range log.players {
		if !h.blocks().has(slot) {
			continue
		}
		if h.flags&hasCuts != 0 {
			b = binary.AppendUvarint(b, uint64(h.have[slot]-h.spans[slot].last))
		}
		b = appendRuns(b, &log.inputs[slot], h.spans[slot].first, h.spans[slot].last)
	}
	return seal(b, epoch)
}

// message is a decoded packet.
type message[I Input] struct {
	header
	inputs [maxPlayers][maxBlock]I
}

// decode reads a packet from the given slot, whose head is taken to be the
// nearest one to near.
func (m *message[I]) decode(data []byte, players, from, near int, epoch uint16) error {
	r, err := unseal(data, epoch)
	if err != nil {
		return err
	}
	m.header = header{flags: uint8(r.fixed(1))}
	head := near + int(int16(uint16(r.fixed(2))-uint16(near)))
	for slot := range players {
		m.have[slot] = head
		if slot != from {
			m.have[slot] -= r.varint()
		}
		r.bad = r.bad || m.have[slot] < 0
	}
	if m.flags&hasRoster != 0 {
		a, b := slots(r.fixed(1)), slots(r.fixed(1))
		m.roster = roster{wanted: a & 15, dropped: a >> 4, settled: b & 15, agreed: b >> 4}
	}
	if m.flags&hasReport != 0 {
		m.timing = timing{uint16(r.fixed(2)), uint16(r.fixed(2)), int16(r.fixed(2))}
		v := r.uvarint()
		m.check = check{frame: head - v>>2, verdict: verdict(v & 3), chain: uint32(r.fixed(4))}
	}
	for slot := range players {
		if !m.blocks().has(slot) {
			continue
		}
		last := m.have[slot]
		if m.flags&hasCuts != 0 {
			last -= r.uvarint()
		}
		m.spans[slot] = span{last - readRuns(&r, &m.inputs[slot]) + 1, last}
		r.bad = r.bad || m.spans[slot].first < 1
	}
	ro := m.roster
	if r.bad || len(r.rest) > 0 || m.check.frame < 0 || m.check.verdict > desynced ||
		!everyone(players).covers(m.blocks()|ro.wanted|ro.dropped|ro.agreed) ||
		!ro.dropped.covers(ro.settled) || ro.dropped.has(from) {
		return ErrInvalidPacket
	}
	return nil
}
