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
// return several for one machine, or the same one several times: send each.
type Packet struct {
	// To is the slot to send it to: the lowest, if that machine plays several. A
	// [Client] sends only to its referee, and leaves it 0.
	To int
	// Data is at most [MaxPacketBytes] long, and valid until the next Tick or Poll.
	Data []byte
}

// A packet, with numbers low byte first:
//
//	seal     2 bytes   CRC-32C of the rest, cut to 16 bits, XOR the epoch
//	flags    1         the slots that have a block (low 4 bits), and has*
//	         1         with over 4 players: the other slots that have a block
//	head     2         the last input frame of the sender's lowest slot, cut to 16 bits
//	acks     varints   for each other slot, head minus the last frame held
//	roster   2         if hasRoster: wanted, dropped, settled, agreed; 4 bits each,
//	                   and with over 4 players 2 more bytes, for the other slots
//	report   11 or so  if hasReport: stamp 2, echo 2, lag<<2 | rest-1 2, a varint of
//	                   (head - checked frame)<<2 | verdict, chain 4
//	blocks             for each slot in flags: if hasCuts, a varint of how far
//	                   before the last frame held it ends; then runs
//
// Once anyone has been offered a seat, a trailer follows:
//
//	turns    1 a slot  how many times someone has dropped in to it
//	offers   5 each    the slot of its block 1, its place in that block 1, seats 1, epoch 2
const (
	hasRoster = 1 << (4 + iota)
	hasReport
	hasEcho // the report's echo is meaningful
	hasCuts

	// fewPlayers is the most for whom a set of slots takes half a byte.
	fewPlayers     = 4
	offerBytes     = 5
	offersPerBlock = maxBlock / offerEvery
)

// maxHeader bounds all of a packet but its runs and its trailer.
func maxHeader(players int) int {
	if players <= fewPlayers {
		return 2 + 1 + 2 + (fewPlayers-1)*5 + 2 + (6 + 5 + 4) + fewPlayers*5
	}
	return 2 + 2 + 2 + (maxPlayers-1)*5 + 4 + (6 + 5 + 4) + maxPlayers*5
}

func maxTrailer(players, blocks int) int { return players + blocks*offersPerBlock*offerBytes }

// roster is the sender's view of the other players.
type roster struct {
	wanted  slots // whose inputs it asks to have forwarded; its own, while it resumes
	dropped slots // to whom it no longer listens
	settled slots // dropped, and their last frame is agreed
	agreed  slots // known to have ended on the same checksum
}

// forget takes out what was said of the earlier or later players of some seats.
func (r *roster) forget(seats slots) {
	r.dropped &^= seats
	r.settled &^= seats
	r.agreed &^= seats
}

// appendFour writes the four slots from the given one.
func (r roster) appendFour(b []byte, from int) []byte {
	return append(b, byte(r.wanted>>from&15|r.dropped>>from<<4), byte(r.settled>>from&15|r.agreed>>from<<4))
}

func (r *roster) readFour(in *reader, from int) {
	a, b := slots(in.byte()), slots(in.byte())
	r.wanted |= a & 15 << from
	r.dropped |= a >> 4 << from
	r.settled |= b & 15 << from
	r.agreed |= b >> 4 << from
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

// header is all of a packet but the inputs and the offers.
type header struct {
	flags   uint8
	blocks  slots
	trailer bool
	roster  roster
	timing  timing
	check   check
	turns   [maxPlayers]uint8
	have    [maxPlayers]int
	spans   [maxPlayers]span // of the slots in blocks
}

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

// encode adds a packet from the given address to b, which has room for its seal.
func encode[I comparable](b []byte, h *header, log *inputLog[I], offers *offerLog, from int) []byte {
	le := binary.LittleEndian
	head := h.have[from]
	b = append(b, h.flags|uint8(h.blocks&15))
	if log.players > fewPlayers {
		b = append(b, uint8(h.blocks>>fewPlayers))
	}
	b = le.AppendUint16(b, uint16(head))
	for slot, have := range h.have[:log.players] {
		if slot != from {
			b = binary.AppendVarint(b, int64(head-have))
		}
	}
	if h.flags&hasRoster != 0 {
		for slot := 0; slot < log.players; slot += fewPlayers {
			b = h.roster.appendFour(b, slot)
		}
	}
	if h.flags&hasReport != 0 {
		b = le.AppendUint16(b, h.timing.stamp)
		b = le.AppendUint16(b, h.timing.echo)
		b = le.AppendUint16(b, uint16(h.timing.lag))
		b = binary.AppendUvarint(b, uint64(head-h.check.frame)<<2|uint64(h.check.verdict))
		b = le.AppendUint32(b, h.check.chain)
	}
	for rest := h.blocks; rest != 0; rest = rest.rest() {
		slot := rest.first()
		if h.flags&hasCuts != 0 {
			b = binary.AppendUvarint(b, uint64(h.have[slot]-h.spans[slot].last))
		}
		b = appendRuns(b, &log.layout, &log.inputs[slot], h.spans[slot].first, h.spans[slot].last)
	}
	if h.trailer {
		b = h.appendOffers(append(b, h.turns[:log.players]...), offers)
	}
	return b
}

func (h *header) appendOffers(b []byte, offers *offerLog) []byte {
	for rest := h.blocks; rest != 0; rest = rest.rest() {
		slot := rest.first()
		frames := h.spans[slot]
		for f := frames.last - frames.last%offerEvery; f >= frames.first; f -= offerEvery {
			if o := offers.place(slot, f); o.frame == f {
				b = append(b, byte(slot), byte(f-frames.first), byte(o.slots), byte(o.epoch), byte(o.epoch>>8))
			}
		}
	}
	return b
}

// message is a decoded packet.
type message[I comparable] struct {
	header
	offers []byte // checked, and part of the packet: see nextOffer
	inputs [maxPlayers][maxBlock]I
}

// decode reads a packet from the given address, whose head is taken to be the
// nearest one to near.
func (m *message[I]) decode(data []byte, log *inputLog[I], from, near int, epoch uint16) error {
	m.turns = [maxPlayers]uint8{}
	r, err := unseal(data, epoch)
	if err != nil {
		return err
	}
	players, flags := log.players, r.byte()
	m.flags, m.blocks, m.roster, m.check = flags&^15, slots(flags&15), roster{}, check{}
	if players > fewPlayers {
		more := r.fixed(1)
		m.blocks |= slots(more << fewPlayers)
		r.bad = r.bad || more > 15
	}
	head := near + int(int16(r.short()-uint16(near)))
	for slot := range m.have[:players] {
		m.have[slot] = head
		if slot != from {
			m.have[slot] -= r.varint()
		}
		r.bad = r.bad || m.have[slot] < 0
	}
	if m.flags&hasRoster != 0 {
		for slot := 0; slot < players; slot += fewPlayers {
			m.roster.readFour(&r, slot)
		}
	}
	if m.flags&hasReport != 0 {
		m.timing = timing{r.short(), r.short(), int16(r.short())}
		v := r.uvarint()
		m.check = check{frame: head - v>>2, verdict: verdict(v & 3), chain: uint32(r.fixed(4))}
	}
	for rest := m.blocks; rest != 0; rest = rest.rest() {
		slot := rest.first()
		last := m.have[slot]
		if m.flags&hasCuts != 0 {
			last -= r.uvarint()
		}
		m.spans[slot] = span{last - readRuns(&r, &log.layout, &m.inputs[slot]) + 1, last}
		r.bad = r.bad || m.spans[slot].first < 1
	}
	m.trailer = len(r.rest) > 0
	if m.trailer {
		m.readTrailer(&r, players)
	}
	ro := m.roster
	if r.bad || m.check.frame < 0 || m.check.verdict > desynced ||
		!everyone(players).covers(m.blocks|ro.wanted|ro.dropped|ro.agreed) ||
		!ro.dropped.covers(ro.settled) || ro.dropped.has(from) {
		return ErrInvalidPacket
	}
	return nil
}

func (m *message[I]) readTrailer(r *reader, players int) {
	for slot := range players {
		m.turns[slot] = r.byte()
	}
	m.offers = r.rest
	for !r.bad && len(r.rest) > 0 {
		_, o := m.nextOffer(r)
		r.bad = r.bad || !everyone(players).covers(o.slots)
	}
}

// nextOffer reads an offer, and the slot whose input it goes with.
func (h *header) nextOffer(r *reader) (slot int, o offer) {
	slot = int(r.byte())
	if slot >= maxPlayers || !h.blocks.has(slot) {
		r.bad = true
		return 0, o
	}
	o = offer{frame: h.spans[slot].first + int(r.byte()), slots: slots(r.byte()), epoch: r.short()}
	r.bad = r.bad || o.frame > h.spans[slot].last || o.frame%offerEvery != 0 || o.slots == 0
	return slot, o
}
