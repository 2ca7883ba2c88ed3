package party

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file words what happened to whom. Another game sends only a cause.

// who names the other end of a connection in a sentence.
func (p *Party) who(c *conn) string {
	switch c.role {
	case asHub:
		return "the referee"
	case asSpectator:
		return "a spectator"
	}
	return PlayerName(c.person)
}

// PlayerName names a player in a sentence.
func PlayerName(person protocol.Person) string {
	switch {
	case person.Name != "":
		return person.Name
	case person.Place == hostPlace:
		return "the host"
	}
	return fmt.Sprintf("player %d", person.Place+1)
}

func (p *Party) left(c *conn) *failure.Failure {
	if c.role == asHub {
		return failure.New(failure.Left, p.who(c), "the referee closed the room")
	}
	return departed(p.who(c), failure.Left)
}

func (p *Party) silent(c *conn) *failure.Failure {
	if p.Group() && c.known && c.hello.Run == 0 { // They may have left while there was no hub to tell.
		return departed(p.who(c), failure.Missing)
	}
	return failure.New(failure.Lost, p.who(c), "the connection to %s was lost: nothing came for %g s", p.who(c), c.timeout.Seconds())
}

func (p *Party) tooMany(c *conn) *failure.Failure {
	return failure.New(failure.RoomFull, p.who(c), "%s wanted more seats than are free", p.who(c))
}

// departed words why someone else is out of the room.
func departed(who string, cause failure.Cause) *failure.Failure {
	switch cause {
	case failure.Lost, failure.Dropped:
		return failure.New(failure.Lost, who, "the connection to %s was lost", who)
	case failure.Stalled:
		return failure.New(cause, who, "%s is connected, but has stopped playing", who)
	case failure.Misbehaved, failure.Version, failure.Content:
		return failure.New(failure.Misbehaved, who, "the game of %s sent what could not be accepted", who)
	case failure.Missing:
		return failure.New(cause, who, "%s is no longer in the room", who)
	case failure.Removed:
		return failure.New(cause, who, "the host removed %s from the room", who)
	case failure.NoRoute:
		return failure.New(cause, who, "%s could not be connected to the other players", who)
	}
	return failure.New(failure.Left, who, "%s left", who)
}

// hearBye takes the reason why another game is hanging up on us.
func (p *Party) hearBye(c *conn, bye *protocol.Bye) error {
	who, why := p.who(c), p.left(c)
	switch bye.Cause {
	case failure.Lost, failure.Missing:
		why = failure.New(failure.Dropped, who, "%s lost touch with you, and went on", who)
	case failure.Stalled:
		why = failure.New(failure.Dropped, who, "%s went on without you, because your game had stopped playing", who)
	case failure.Misbehaved:
		why = failure.New(failure.Dropped, who, "%s went on without you, because your game sent what could not be accepted", who)
	case failure.Dropped:
		why = departed(who, failure.Lost)
	case failure.NoRoute:
		why = failure.New(bye.Cause, "", "no connection to one of the other players could be made")
	case failure.Crowded:
		why = failure.New(bye.Cause, who, "the line of %s is too slow for the match and its spectators", who)
	case failure.RoomFull:
		why = failure.New(bye.Cause, "", "the room has too few free seats for all who play here")
	case failure.ServerStopping:
		why = ServerStopping()
	case failure.Refused: // A couch filled the room, which the server learns only now.
		why = failure.New(bye.Cause, "", "the server has no referee to spare for another match now; try again in a few minutes")
	case failure.Removed:
		why = failure.New(bye.Cause, "", "the host removed you from the room")
	case failure.EveningOver:
		why = eveningOver()
	case failure.RoomIdle:
		why = roomIdle()
	case failure.HostGone:
		why = hostGone()
	}
	p.lose(c, why)
	return nil
}

// sayWhyEnded tells another game, where "left" would not be the truth.
func (p *Party) sayWhyEnded(c *conn, why *failure.Failure) {
	ofTheRoom := why.Cause == failure.ServerStopping || why.Cause == failure.RoomIdle || why.Cause == failure.HostGone || why.Cause == failure.Refused
	if why.Cause == failure.Dropped || p.role == asHub && ofTheRoom || p.role&asHub != 0 && why.Cause == failure.EveningOver {
		c.send(p.now, &protocol.Bye{Cause: why.Cause})
	}
}

// ServerStopping is the reason to give a referee's party when its server stops.
func ServerStopping() *failure.Failure {
	return failure.New(failure.ServerStopping, "", "the referee closed the room, because its server is stopping")
}

func roomIdle() *failure.Failure {
	return failure.New(failure.RoomIdle, "", "the referee closed the room after %g minutes without a match", maxIdle.Minutes())
}

func eveningOver() *failure.Failure {
	return failure.New(failure.EveningOver, "", "the room closed after its last set")
}

func hostGone() *failure.Failure {
	return failure.New(failure.HostGone, "", "the host is no longer in the room")
}

// unplayable words an error of the game's as something that another game sent.
func unplayable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("a match that cannot be played (%w)", err)
}
