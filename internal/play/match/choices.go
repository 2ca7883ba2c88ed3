package match

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// botLingers is how long a bot leaves a result on the screen.
const botLingers = 3 * time.Second

// Pick moves this player's cursor to a fighter, while Selecting and not ready.
func (p *Party) Pick(fighter uint8) {
	if p.phase == Selecting && !p.wish.Ready && int(fighter) < len(p.options.Rules.Characters) {
		next := p.wish
		next.Fighter = fighter
		p.ask(next)
	}
}

// PickStage moves the stage cursor likewise. Only the host's counts.
func (p *Party) PickStage(stage uint8) {
	if p.phase == Selecting && !p.wish.Ready && slices.Contains(p.stages, stage) {
		next := p.wish
		next.Stage = stage
		p.ask(next)
	}
}

// SetReady settles this player's choice while Selecting, or asks for a rematch
// once Finished; or it takes that back. The match starts when all are ready.
func (p *Party) SetReady(ready bool) {
	if p.watch == nil && (p.phase == Selecting || p.phase == Finished) {
		next := p.wish
		next.Ready = ready
		p.ask(next)
	}
}

// BackToSelect leaves the result for the select screen. The others follow once
// they are done with the result.
func (p *Party) BackToSelect() {
	if p.watch == nil && p.phase == Finished {
		p.toSelect()
	}
}

func (p *Party) toSelect() {
	p.enter(Selecting)
	next := p.wish
	next.Selecting, next.Ready = true, false
	p.ask(next)
}

func (p *Party) ask(next wish) {
	if next != p.wish {
		p.wish = next
		p.broadcast(message{Wish: &p.wish})
	}
}

func (p *Party) hearWish(peer *peer, w *wish) error {
	if err := w.check(p.options.Rules); err != nil {
		return err
	}
	// An older wish crossed with the start of a match, which settled it. A later
	// one can come to a game that has started again, before it knows the epoch.
	if w.Epoch == p.wish.Epoch || w.Epoch > p.wish.Epoch && p.phase < Selecting {
		peer.wish = *w
	}
	return nil
}

func (p *Party) letBotChoose() {
	if p.options.Bot != nil && (p.phase == Selecting || p.now.Sub(p.phaseAt) >= botLingers) {
		p.SetReady(true)
	}
}

// choose acts on everyone's wishes between matches.
func (p *Party) choose() {
	p.letBotChoose()
	agreed := p.wish.Ready
	for peer := range p.present {
		if p.phase == Finished && p.wish.Ready && peer.wish.Selecting {
			p.toSelect()
			return
		}
		agreed = agreed && !peer.returning && peer.wish.Ready && peer.wish.Selecting == p.wish.Selecting
	}
	if agreed && p.slot == hostSeat {
		p.callMatch()
	}
}

// callMatch is the host starting a match for everyone.
func (p *Party) callMatch() {
	fighters := make([]uint8, p.seats)
	for slot := range fighters {
		fighters[slot] = p.Seat(slot).Fighter
	}
	call := start{Epoch: p.wish.Epoch + 1, Setup: p.format.Setup(p.wish.Stage, fighters)}
	call.Setup.Seed = rand.Uint32()
	for peer := range p.present {
		call.Delay = max(call.Delay, peer.delay())
	}
	if err := p.begin(&call, nil); err != nil {
		p.end(err)
		return
	}
	p.broadcast(message{Start: &call})
}

func (p *Party) hearStart(from *peer, call *start) error {
	// Ready is not asked for: taking it back may have crossed with this message.
	if from.seat != hostSeat || call.Epoch != p.wish.Epoch+1 || p.phase != Selecting && p.phase != Finished {
		return errOutOfTurn
	}
	if !p.suits(call.Setup) {
		return errors.New("a match that does not suit the room")
	}
	// The host has not measured the links between its guests.
	for peer := range p.present {
		if peer != from {
			call.Delay = max(call.Delay, peer.delay())
		}
	}
	return unplayable(p.begin(call, nil))
}

// begin starts a match or, given its past, goes back into one.
func (p *Party) begin(call *start, past *past) error {
	fight, err := newFight(p, call, past)
	if err != nil {
		return err
	}
	p.fight, p.match, p.wish = fight, fight.match, settledBy(call.Epoch, call.Setup, p.slot)
	for peer := range p.present {
		peer.wish, peer.awaited = settledBy(call.Epoch, call.Setup, peer.seat), false
	}
	p.enter(Playing)
	p.saveSeat()
	if past != nil {
		p.logf("Back in match %d, at frame %d", call.Epoch, fight.session.ConfirmedFrame())
	} else {
		p.logf("Match %d begins, with an input delay of %d", call.Epoch, fight.session.Stats().Delay)
	}
	return nil
}

// check refuses a wish that points past the rules.
func (w *wish) check(rules *sim.Rules) error {
	if int(w.Fighter) >= len(rules.Characters) || int(w.Stage) >= len(rules.Stages) {
		return errors.New("a fighter or a stage that does not exist")
	}
	return nil
}

// settledBy returns a slot's wish as a match begins.
func settledBy(epoch int, setup sim.Setup, slot int) wish {
	return wish{Epoch: epoch, Fighter: setup.Players[slot].Character, Stage: setup.Stage}
}
