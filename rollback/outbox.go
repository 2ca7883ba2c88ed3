package rollback

// outbox holds one tick's packets, in memory that is set aside at the start.
type outbox struct {
	packets []Packet
	buffer  []byte // what they point into
}

// newOutbox has room for so many different packets, and copies of some.
func newOutbox(packets, copies int) outbox {
	return outbox{make([]Packet, 0, packets+copies), make([]byte, 0, packets*MaxPacketBytes)}
}

func (o *outbox) reset() { o.packets, o.buffer = o.packets[:0], o.buffer[:0] }

// begin starts a packet in the free space, with room for its seal.
func (o *outbox) begin() []byte { return append(o.buffer[len(o.buffer):], 0, 0) }

// send seals and adds the packet that begin started.
func (o *outbox) send(to int, packet []byte, epoch uint16) {
	o.buffer = o.buffer[:len(o.buffer)+len(packet)]
	o.packets = append(o.packets, Packet{to, seal(packet, epoch)})
}

// repeat sends the last packet so many times in all.
func (o *outbox) repeat(copies int) {
	last := o.packets[len(o.packets)-1]
	for range copies - 1 {
		o.packets = append(o.packets, last)
	}
}
