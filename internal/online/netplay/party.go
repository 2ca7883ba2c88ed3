package netplay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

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
	if room := p.runner.Room(); room != nil {
		p.seats = room.Players()
	}
	if format := p.party().Format(); format != nil && !bytes.Equal(format, p.formatJSON) {
		_ = p.adopt(format) // The party has checked it.
	}
	if f := g.latest; f != nil {
		p.runner.SetMatchFile(runner.MatchFile{Number: f.start.Number, Path: f.Recorder.File()})
		p.linkReplay(f)
	}
	g.report()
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

// Pick moves a cursor to a fighter, while Selecting and not ready. It counts the
// players at this machine from 0.
func (p *Party) Pick(local int, fighter uint8) {
	p.party().SetPick(local, pick{fighter, unpackPick(p.party().Picks().Of(local)).stage}.pack())
}

// PickStage moves the stage cursor likewise. Only the host's counts.
func (p *Party) PickStage(stage uint8) {
	if slices.Contains(p.stages, stage) {
		p.party().SetPick(0, pick{unpackPick(p.party().Picks().Of(0)).fighter, stage}.pack())
	}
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
