package main

// This is all the network code that the game has.

import (
	"context"
	"os"
	"time"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/party"
)

type online struct {
	*party.Party[rules.World, rules.Input]
	inputs []rules.Input // of the players at this machine
}

type game struct{ rules.Game }

func (game) Start(w *rules.World, match party.Match) { w.Begin(match.Seed) }

// connect hosts a room, or joins the one of an invite.
func connect(ctx context.Context, o options, ended func(dive, frame int, checksum uint64, err error, report string)) online {
	config := party.Config[rules.World, rules.Input]{
		Name: "undertow", Version: 1, Log: os.Stderr,
		Seats: rules.Seats, MinPlayers: 1, EmptyInput: rules.Input{Buttons: rules.Absent},
		Local: o.players, PlayerName: o.name, SeatDir: o.seatDir, RecordDir: o.recordDir,
		Net:   netp2p.Config{Listen: o.listen, Spectate: o.watch, Web: page(o.web)},
		Lag:   party.Lag{RoundTrip: o.lag, Jitter: o.lag / 5, Loss: o.loss},
		OnEnd: func(r party.Result) { ended(r.Match, r.Frame, r.Checksum, r.Err, r.Report) },
	}
	inputs := make([]rules.Input, 4)
	if o.invite == "" {
		return online{party.Host(ctx, game{}, config), inputs}
	}
	return online{party.Join(ctx, game{}, o.invite, config), inputs}
}

// play runs the frames that are due, with an input from each player at this machine.
func (n online) play(input func(player, seat int) rules.Input) {
	for seat, s := range n.Seats() {
		if s.Local >= 0 {
			tapped := n.inputs[s.Local].Buttons
			n.inputs[s.Local] = input(s.Local, seat)
			n.inputs[s.Local].Buttons |= tapped
		}
	}
	// A screen may be faster than the game, so a tap is kept until a frame takes it.
	if n.Update(time.Now(), n.inputs...) || !n.playing() {
		clear(n.inputs)
	}
}

// between reports whether the crew is being asked to start a dive.
func (n online) between() bool { return n.Phase() == party.Choosing || n.Phase() == party.Finished }
func (n online) playing() bool { return n.Phase() == party.Playing }
