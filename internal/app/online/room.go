package online

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
)

// way is how the players of a room find each other.
type way uint8

const (
	byInvite way = iota
	byCode
	byQueue
)

// entrance is how a room was entered, and so how it can be entered again.
type entrance struct {
	way   way
	where netplay.Room // a host's
	couch []input.Seat // the devices that a host chose for the people here
	// invite is the invite or offer that was joined. A host has none.
	invite string
	watch  bool
}

func (e *entrance) hosting() bool { return e.invite == "" }

// hurrySeconds is how much of a turn's countdown is shown to the player whose turn it is.
const hurrySeconds = 15

// lingerSeconds is how long the results stay once a player has left them.
const lingerSeconds = 4

// room is an online party. It stays in the stack from the invite to the goodbye,
// and puts the screen for each phase on top of itself as the party's notices come.
type room struct {
	entrance
	screens *Screens
	shell   *shell.Shell
	party   *netplay.Party
	// requested says that the command line opened it, and wants to know how it ended.
	requested bool
	former    string // the invite of a host who is coming back, until the room is open
	replied   bool   // a host by code has the reply

	// What is on top of the room, if either is.
	selecting *selection.Screen
	fight     *fight.Screen

	group   *groupPage // its own page, once it is a group with company
	talk    talk
	scored  bool // the latest match, when the results were last looked at
	asked   bool // whether to take this opponent of a quick match
	sharing sharing

	since   float64 // when its own page last came up
	newsAt  float64
	notedAt float64
	noted   []string
	menu    menu.Menu
	text    [32]byte
}

func (g *Screens) enter(e entrance, p *netplay.Party) *room {
	r := &room{entrance: e, screens: g, shell: g.Shell, party: p, since: g.Shell.Seconds}
	r.menu = menu.Menu{Items: r.waitItems(), Box: ui.Rect{X: 320, Y: 362, W: 320, H: 34}, Gap: 10}
	g.Verdict(nil)
	g.Shell.Push(r)
	return r
}

func (r *room) askToLeave() {
	text := "The invite lets you in again while a seat is free."
	switch {
	case r.party.Spectating():
		r.shell.ToTitle()
		return
	case r.party.Group() && r.party.Hosting() && !r.party.Outlives():
		text = "It runs on this machine, so it closes for everyone."
	case r.party.Group() && r.party.Slot() >= 0 && r.party.Set() != nil && !r.party.Set().Over():
		text = "You lose your set, and the evening goes on."
	case r.party.Group():
		text = "The evening goes on. The invite lets you in again, and your name keeps its score."
	case r.way != byInvite:
		text = "This ends it for both of you."
	case r.hosting():
		text = "You are its host, so it closes for everyone."
	case r.party.Phase() == party.Playing:
		text = "You cannot come back to this match."
	}
	r.shell.Confirm("Leave the room?", text, "Leave", r.shell.ToTitle)
}

func (r *room) Close() {
	r.party.Close()
	r.screens.leaving = append(r.screens.leaving, r.party)
}

func (r *room) Run() {
	sh := r.shell
	r.party.Poll(sh.Now)
	for _, notice := range r.party.Notices() {
		logNotice(sh, notice)
		r.hear(notice)
	}
	r.setBadge()
	r.runTalk()
	r.keepResultsFresh()
	if r.seatIsEmptyAtResults() && sh.Seconds > r.newsAt+lingerSeconds && r.fight.ShowsOnlyAResult() {
		r.party.BackToSelect()
	}
}

// logNotice takes those that matter even once the room has been left.
func logNotice(sh *shell.Shell, notice party.Notice) {
	switch notice.Kind {
	case party.Progress, party.Detail:
		sh.Logf("%s", notice.Text)
	case party.Warning:
		sh.Warn(errors.New(notice.Text))
	case party.NotRecorded:
		sh.Warn(errors.New("the match was not recorded in full: " + notice.Text))
	}
}

func (r *room) hear(notice party.Notice) {
	switch notice.Kind {
	case party.PhaseChanged:
		r.showPhase(notice)
	case party.MatchBegan:
		r.showMatch()
	case party.InviteChanged:
		r.sharing = newSharing(r.party, r.way)
		r.refreshMenu()
	case party.PlayerCame:
		r.refreshMenu()
		if r.party.Group() && len(r.party.Members()) > 1 {
			r.talk.add(line{text: notice.Text + " is here", at: r.shell.Seconds, quiet: true})
		}
	case party.Said:
		r.hearTalk(notice)
	case party.News:
		r.newsAt = r.shell.Seconds
		if r.party.Group() {
			r.talk.add(line{text: shell.Sentence(notice.Failure), at: r.shell.Seconds})
		} else if r.party.Phase() == party.Playing {
			r.shell.Mention(shell.Sentence(notice.Failure))
		}
		r.refreshResults()
	}
}

func (r *room) showPhase(notice party.Notice) {
	switch notice.Phase {
	case party.Connecting, party.Waiting, party.Greeting:
		r.asked = r.asked && notice.Phase != party.Connecting
		if r.selecting != nil || r.fight != nil {
			r.uncover()
			r.since = r.shell.Seconds
			r.shell.Mixer.Play(audio.Back)
		}
		r.refreshMenu()
	case party.Selecting:
		r.uncover()
		r.selecting = r.newSelect()
		r.shell.Push(r.selecting)
		r.shell.Mixer.Play(audio.Ready)
		r.askAboutOpponent()
	case party.Finished:
		r.newsAt = r.shell.Seconds
	case party.Ended:
		r.end(notice.Failure)
	}
}

// uncover closes all that is on top of the room.
func (r *room) uncover() {
	r.shell.PopTo(r)
	r.selecting, r.fight = nil, nil
}

func (r *room) showMatch() {
	// A spectator who is catching up may be told of two at once.
	if r.fight != nil && r.fight.Match == r.party.Match() {
		return
	}
	r.uncover()
	r.fight, r.screens.lastInvite = r.newFight(), ""
	r.shell.Push(r.fight)
}

// setBadge says, over whatever is on top, what the room is waiting for.
func (r *room) setBadge() {
	sh, news := r.shell, r.party.News()
	countdown, counting := r.party.Countdown()
	turn, hurried := r.party.Turn()
	switch {
	case counting && !r.showsCountdown():
		sh.Badge = shell.Badge{Text: fmt.Sprintf("%s  ·  %d", r.awaited(countdown), wholeSeconds(countdown.Remaining)), Urgent: true}
	case hurried && turn <= hurrySeconds*time.Second && r.party.Slot() >= 0 && !r.party.Seat(r.party.Slot()).Ready:
		sh.Badge = shell.Badge{Text: fmt.Sprintf("Get ready, or you lose your turn  ·  %d", wholeSeconds(turn)), Urgent: true}
	case r.way == byQueue && r.party.Phase() < party.Selecting && sh.Top() != r:
		sh.Badge = shell.Badge{Text: "Looking for an opponent…"}
	case r.selecting != nil && news != nil && !r.party.Group():
		sh.Badge = shell.Badge{Text: shell.Sentence(news), Urgent: true}
	}
}

// end leaves the room and says why it ended, unless the results of a match that
// ran its course are up. Then they say it.
func (r *room) end(why *failure.Failure) {
	sh, verdict := r.shell, r.party.Err()
	played := r.fight != nil && ranItsCourse(r.fight.Match)
	if played {
		verdict = r.fight.Match.Err()
	}
	over := why != nil && why.Cause == failure.EveningOver
	if over {
		verdict = nil
	}
	if r.requested {
		r.screens.Verdict(verdict)
	}
	switch {
	case r.unattended():
		sh.Quit()
	case r.party.Group() && r.party.Evening().Sets > 0 && why != nil && (over || why.Cause == failure.Left):
		r.uncover() // Its page keeps the final table up.
	case played:
		r.refreshResults()
	case why == nil:
		sh.Leave(r)
	default:
		sh.Leave(r)
		r.explain(why)
	}
}

func ranItsCourse(m *match.Match) bool {
	return m.Over() && (m.Err() == nil || m.Result().Desync != nil)
}

// unattended reports whether a script is waiting for the window to close, with
// nobody there to dismiss a message.
func (r *room) unattended() bool {
	options := r.screens.Options()
	return r.requested && (options.Bot != nil || options.Frames > 0)
}

// devices returns those of each person who plays at this machine.
func (r *room) devices() []input.Seat {
	if people := r.party.Couch(); people == 1 || people != len(r.couch) {
		return input.Couch(people)
	}
	return r.couch
}

// name is what the screens call the player in a slot.
func (r *room) name(slot int) string {
	seat, unnamed := r.party.Seat(slot), fight.PlayerLabel(slot)
	switch {
	case seat.Bot:
		unnamed = "CPU"
	case seat.Ours && r.party.Couch() == 1:
		unnamed = "You"
	case r.party.Seats() == 2 && r.party.Slot() >= 0:
		unnamed = "Your rival"
	}
	return cmp.Or(seat.Name, unnamed)
}

// count returns how many of the people's seats are some way.
func (r *room) count(is func(netplay.Seat) bool) (n int) {
	for slot := range min(r.party.Seats(), sim.MaxPlayers) {
		if is(r.party.Seat(slot)) {
			n++
		}
	}
	return n
}
