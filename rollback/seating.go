package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// seating says which slots are played on one machine. A machine goes by its
// lowest slot, its address.
type seating struct {
	peers    [maxPlayers]slots // by slot, all the slots of its machine; an empty seat has just itself
	turns    [maxPlayers]uint8 // how many times someone has dropped in to the slot; it wraps
	joinedAt [maxPlayers]int   // the first frame of the last to drop in, or 0
}

// seatingOf reads a configuration's Peers, and returns the seats that are empty too.
func seatingOf(players int, peers [][]int) (s seating, empty slots, err error) {
	for slot := range players {
		s.peers[slot] = only(slot)
	}
	if len(peers) == 0 {
		return s, 0, nil
	}
	empty = everyone(players)
	for _, list := range peers {
		peer, err := slotsOf(players, list)
		if err != nil {
			return s, 0, fmt.Errorf("rollback: in Peers, %w", err)
		}
		if !empty.covers(peer) {
			return s, 0, fmt.Errorf("rollback: in Peers, slot %d is listed twice", (peer &^ empty).first())
		}
		empty &^= peer
		s.group(peer)
	}
	return s, empty, nil
}

func slotsOf(players int, list []int) (set slots, err error) {
	if len(list) == 0 {
		return 0, errors.New("a list of slots is empty")
	}
	for i, slot := range list {
		if slot < 0 || slot >= players || i > 0 && slot <= list[i-1] {
			return 0, fmt.Errorf("the slots %v must be in rising order, and from 0 to %d", slices.Clone(list), players-1)
		}
		set |= only(slot)
	}
	return set, nil
}

// group makes some slots one machine's, and no longer part of any other.
func (s *seating) group(peer slots) {
	for slot := range s.peers {
		if peer.has(slot) {
			s.peers[slot] = peer
		} else {
			s.peers[slot] &^= peer
		}
	}
}

func (s *seating) address(slot int) int { return s.peers[slot].first() }

// addresses returns the lowest slot of every machine.
func (s *seating) addresses() (set slots) {
	for _, peer := range s.peers {
		set |= peer & -peer
	}
	return set
}

// whole adds to some slots those that share a machine with them.
func (s *seating) whole(some slots) (all slots) {
	for ; some != 0; some = some.rest() {
		all |= s.peers[some.first()]
	}
	return all
}

// maxSeatingBytes bounds what appendTo writes.
const maxSeatingBytes = maxPlayers * (2 + binary.MaxVarintLen32)

func (s *seating) appendTo(b []byte, players int) []byte {
	for slot := range players {
		b = binary.AppendUvarint(append(b, byte(s.peers[slot]), s.turns[slot]), uint64(s.joinedAt[slot]))
	}
	return b
}

// readSeating reads the seating of a confirmed frame.
func readSeating(r *reader, players, frame int) (s seating) {
	for slot := range players {
		s.peers[slot], s.turns[slot], s.joinedAt[slot] = slots(r.byte()), r.byte(), r.uvarint()
	}
	for slot, peer := range s.peers[:players] {
		if !peer.has(slot) || !everyone(players).covers(peer) || s.joinedAt[slot] > frame+joinLead {
			r.bad = true
		}
		for rest := peer; rest != 0; rest = rest.rest() {
			r.bad = r.bad || s.peers[rest.first()] != peer
		}
	}
	return s
}

// couch is the players at this machine, in the order of their slots.
type couch struct {
	local  slots
	count  int
	slots  [maxPlayers]int
	delays [maxPlayers]int
	taken  [maxPlayers]bool
}

// newCouch seats the players of the machine that has the slot local.
func newCouch(seats *seating, empty slots, local, delay int, delays []int) (c couch, err error) {
	if empty.has(local) {
		return c, fmt.Errorf("rollback: the local slot %d is not in Peers", local)
	}
	c.local = seats.peers[local]
	for rest := c.local; rest != 0; rest = rest.rest() {
		c.slots[c.count] = rest.first()
		c.count++
	}
	c.setDelay(delay)
	if len(delays) == 0 {
		return c, nil
	}
	if len(delays) != c.count {
		return c, fmt.Errorf("rollback: %d delays for %d local players", len(delays), c.count)
	}
	for _, frames := range delays {
		if err := inRange("delay", frames, 0, maxDelay); err != nil {
			return c, err
		}
	}
	c.setDelays(delays)
	return c, nil
}

func (c *couch) setDelay(frames int) {
	for i := range c.count {
		c.delays[i] = min(max(frames, 0), maxDelay)
	}
}

func (c *couch) setDelays(frames []int) {
	for i, f := range frames {
		c.delays[i] = min(max(f, 0), maxDelay)
	}
}

func (c *couch) leastDelay() int { return slices.Min(c.delays[:max(c.count, 1)]) }
