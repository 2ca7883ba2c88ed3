package rollback

import "slices"

// keptCheckpoint backs the slices of a [Checkpoint]. Nothing in it is written twice,
// so a checkpoint stays valid, and costs no allocation until someone drops in.
type keptCheckpoint struct {
	spare     [maxPlayers - 1][maxPlayers]int
	used      int
	droppedAt *[maxPlayers]int

	seating seating
	encoded []byte // seating
}

// Checkpoint returns the confirmed frame and its state, from which a spectator
// or another session can start. The state must not be changed, and is valid
// until the next Tick or Poll.
func (s *Session[S, I]) Checkpoint() (Checkpoint, *S) {
	c := Checkpoint{Frame: s.line.confirmed, Chain: s.line.chain}
	if droppedAt := s.departures(); droppedAt != [maxPlayers]int{} {
		c.DroppedAt = s.kept.keepDroppedAt(droppedAt)[:s.players:s.players]
	}
	if s.seating.joinedAt != [maxPlayers]int{} {
		c.Seating = s.kept.keepSeating(&s.seating, s.players)
	}
	return c, s.line.confirmedState()
}

// departures is [Checkpoint.DroppedAt].
func (s *Session[S, I]) departures() (droppedAt [maxPlayers]int) {
	for rest := s.vacant(); rest != 0; rest = rest.rest() {
		droppedAt[rest.first()] = s.leftAt(rest.first())
	}
	return droppedAt
}

func (k *keptCheckpoint) keepDroppedAt(droppedAt [maxPlayers]int) *[maxPlayers]int {
	if k.droppedAt != nil && *k.droppedAt == droppedAt {
		return k.droppedAt
	}
	if k.used < len(k.spare) {
		k.droppedAt = &k.spare[k.used]
		k.used++
	} else {
		k.droppedAt = new([maxPlayers]int)
	}
	*k.droppedAt = droppedAt
	return k.droppedAt
}

func (k *keptCheckpoint) keepSeating(s *seating, players int) []byte {
	if k.seating != *s {
		k.seating, k.encoded = *s, s.appendTo(make([]byte, 0, maxSeatingBytes), players)
	}
	return slices.Clip(k.encoded)
}
