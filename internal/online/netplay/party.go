package netplay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// botLingers is how long a bot leaves a result on the screen.
const botLingers = 3 * time.Second

// Party is this player in one room, from the invite through any number of matches
// to the goodbye. Call Poll on every drawn frame, whatever the screen, until Closed.
type Party struct {
	game   *game
	runner *runner.Runner[match.Format]
	log    *runner.Log

	seats      int
	formatJSON json.RawMessage
	format     match.Format
	stages     []uint8 // that suit it
	replay     string  // the referee's path that the latest match has been given
}

func (p *Party) party() *party.Party { return p.runner.Party() }

// Poll acts on what has arrived and on the time that has passed.
func (p *Party) Poll(now time.Time) {
	g := p.game
	g.now = now
	if g.options.Bot != nil && (p.Phase() == party.Selecting || p.Phase() == party.Finished && now.Sub(g.latest.endedAt) >= botLingers) {
		p.SetReady(true)
	}
	p.runner.Poll(now)
	p.followRoom()
	p.pickByID()
	p.declineIfSlow()
	if f := g.latest; f != nil {
		p.runner.SetMatchFile(runner.MatchFile{Number: f.start.Number, Path: f.Recorder.File()})
		p.linkReplay(f)
	}
	g.report()
}

// followRoom keeps up with what the room plays, and for how many.
func (p *Party) followRoom() {
	seats, format := p.party().Seats(), p.party().Format()
	if room := p.runner.Room(); seats == 0 && room != nil && !p.Group() {
		seats = room.Players()
	}
	if seats = cmp.Or(seats, p.seats); format != nil && (seats != p.seats || !bytes.Equal(format, p.formatJSON)) {
		p.seats = seats
		_ = p.adopt(format) // The party has checked it.
	}
	p.seats = seats
}

// pickByID moves the cursor to Options.FighterID, once there is such a fighter.
func (p *Party) pickByID() {
	o := p.game.options
	if o.FighterID == "" || p.Phase() != party.Selecting {
		return
	}
	if at := slices.IndexFunc(o.Rules.Characters, func(c sim.Character) bool { return strings.EqualFold(c.ID, o.FighterID) }); at >= 0 {
		p.Pick(0, uint8(at), 0)
	} else {
		p.runner.End(failure.New(failure.BadInput, "", "neither this game nor its host has a fighter %q", o.FighterID))
	}
	o.FighterID = ""
}

func (p *Party) declineIfSlow() {
	most := p.game.options.MaxPing
	if most == 0 || p.Phase() != party.Selecting || p.Match() != nil {
		return
	}
	if rtt := p.Line().RTT; rtt > most {
		p.logf("Passed over an opponent at %d ms, which is more than %d", rtt.Milliseconds(), most.Milliseconds())
		p.Decline()
	}
}

func (p *Party) adopt(format json.RawMessage) (err error) {
	p.formatJSON = format
	p.format, p.stages, err = p.game.readFormat(format, p.seats)
	return err
}

// linkReplay gives a player's match the page that plays the referee's recording of it.
func (p *Party) linkReplay(f *fight) {
	path := p.party().Replay()
	if path == p.replay || f.role != party.Client || p.party().Matches() != f.start.Number {
		return
	}
	p.replay = path
	if invite, err := rooms.ParseInvite(p.Invite()); err == nil && path != "" {
		f.SetWatchURL(invite.Server + "/?replay=" + path)
	}
}

// Notices returns what has happened since it was last called.
func (p *Party) Notices() []party.Notice { return p.runner.Notices() }

// Close says goodbye, and ends any match. It returns at once.
func (p *Party) Close() { p.runner.End(nil) }

// Closed reports whether the party has ended, its goodbyes are done and every
// result has been given.
func (p *Party) Closed() bool { return p.runner.Closed() && len(p.game.unreported) == 0 }

// Pick moves a cursor to a fighter and one of their colours, while Selecting and not
// ready. It counts the players at this machine from 0.
func (p *Party) Pick(local int, fighter, colour uint8) {
	p.party().SetPick(local, pick{fighter, colour % look.Colours, unpackPick(p.party().Picks().Of(local)).stage}.pack())
}

// PickStage moves the stage cursor likewise. Only that of the first seat counts.
func (p *Party) PickStage(stage uint8) {
	if next := unpackPick(p.party().Picks().Of(0)); slices.Contains(p.stages, stage) {
		next.stage = stage
		p.party().SetPick(0, next.pack())
	}
}

// Decline turns down the opponent of a quick match, before the first match, and looks for another.
func (p *Party) Decline() { p.runner.Decline() }

// SitOut takes this player out of a group's queue, or puts them back at its end.
func (p *Party) SitOut(out bool) { p.party().SitOut(out) }

// Say sends a line to the room, and reports whether it was soon enough after the last.
func (p *Party) Say(text string) bool { return p.party().Say(text) }

// Remove sends a member out of the room. Like Lock and SetHouse, it is for whoever is Hosting.
func (p *Party) Remove(person protocol.Person) { p.party().Order(protocol.Order{Remove: &person}) }

// Lock keeps newcomers out of a group, or lets them in again.
func (p *Party) Lock(locked bool) { p.party().Order(protocol.Order{Lock: &locked}) }

// SetHouse changes the rules of the sets and the matches to come.
func (p *Party) SetHouse(house evening.Rules, format match.Format) {
	p.party().Order(protocol.Order{House: &house, Format: encode(format)})
}

// SetCouch changes how many play at this machine, while Waiting and if there are seats for them.
func (p *Party) SetCouch(players int) { p.party().SetCouch(protocol.Couch(players - 1)) }

// SetReady settles this player's choice while Selecting, or asks for a rematch
// once Finished; or it takes that back. The match starts when all are ready.
func (p *Party) SetReady(ready bool) { p.party().SetReady(ready) }

// BackToSelect leaves the result for the select screen or, if a seat has fallen
// empty, for the wait.
func (p *Party) BackToSelect() { p.party().BackToSelect() }

// OpenPort asks the router, in the background, to forward the port of a host
// that runs its own server. Call it only when the player has asked for it.
func (p *Party) OpenPort() { p.runner.OpenPort() }

// TakeReply gives a party from HostByCode its guest's reply code. After an error
// it can be called again.
func (p *Party) TakeReply(reply string) error {
	if p.Phase() != party.Waiting {
		return errors.New("the room is not waiting for a reply")
	}
	return p.runner.Room().TakeReply(reply)
}

// These make the party its matches' owner.

func (p *Party) tick(now time.Time) bool {
	f := p.game.latest
	p.Poll(now)
	return !f.Match.Over() && p.runner.Tick()
}

func (p *Party) quit()            { p.Close() }
func (p *Party) logLines() []Line { return p.log.Lines() }

func (p *Party) logf(format string, args ...any) {
	p.runner.Notify(party.Notice{Kind: party.Progress, Text: fmt.Sprintf(format, args...)})
}

func (p *Party) began(f *fight) recorder.Config {
	f.refereed = p.Refereed()
	before := p.runner.Before()
	config := recorder.Config{KeepOld: before.Number > 0}
	// Only a peer gets the whole match back, to record it again in the same file.
	if f.role == party.Peer && before.Number == f.start.Number && p.CameBack() {
		config.Again = before.Path
	}
	return config
}

func (p *Party) reported(f *fight, saved recorder.Saved) {
	if saved.Err != nil {
		p.runner.Notify(party.Notice{Kind: party.NotRecorded, Text: saved.Err.Error()})
	}
	if saved.FolderErr != nil {
		p.logf("The desync report was not saved: %v", saved.FolderErr)
	}
	if desync := f.Match.Result().Desync; desync != nil {
		p.runner.Notify(party.Notice{Kind: party.Detail, Text: desync.Error()})
	}
}
