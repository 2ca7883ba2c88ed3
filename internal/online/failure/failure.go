// Package failure says why playing online failed: what happened, what to do
// about it, and which buttons would help. One table words that for the window,
// the page and the terminal. The package does no I/O.
package failure

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// Cause is a kind of failure.
type Cause string

// The causes. Those that one game tells another are sent by these names.
const (
	Other          Cause = "other"
	BadInput       Cause = "bad-input" // what the player typed
	PortTaken      Cause = "port-taken"
	Unreachable    Cause = "unreachable" // the room's server, which may be the host's game
	ServerStopping Cause = "server-stopping"
	Refused        Cause = "refused" // by one of a server's limits
	NoRoom         Cause = "no-room"
	RoomFull       Cause = "room-full"
	RoomIdle       Cause = "room-idle"
	HostGone       Cause = "host-gone" // before we had met
	NoRoute        Cause = "no-route"
	Version        Cause = "version"
	Content        Cause = "content"
	SeatLost       Cause = "seat-lost"
	SeatTaken      Cause = "seat-taken"  // by another copy of this game
	Left           Cause = "left"        // Who said goodbye
	Lost           Cause = "lost"        // Who fell silent
	Stalled        Cause = "stalled"     // Who is connected, but does not play
	Misbehaved     Cause = "misbehaved"  // Who broke the protocol
	Dropped        Cause = "dropped"     // Who went on without us
	CutShort       Cause = "cut-short"   // the match that we were watching
	Crowded        Cause = "crowded"     // Who has no room on their line for a spectator
	OutOfSync      Cause = "out-of-sync" // the match that we came into
	MatchOver      Cause = "match-over"  // we came back too late
	Missing        Cause = "missing"     // Who was in a group before its hub changed, and has not been heard since
	Removed        Cause = "removed"     // by the host
	Locked         Cause = "locked"      // by the host
	Skipped        Cause = "skipped"     // Who lost their turn, and is still in the room
	EveningOver    Cause = "evening-over"
)

// Action is something that a screen can offer after a failure. It leaves out
// those that make no sense for how the room was entered.
type Action uint8

// The actions.
const (
	TryAgain    Action = iota + 1 // enter the same room, or queue, in the same way
	Watch                         // join the same room as a spectator
	Host                          // open a room of one's own
	OtherInvite                   // type or paste an invite
)

type wording struct {
	title, advice string
	actions       []Action
}

var wordings = map[Cause]wording{
	Other:          {"Disconnected", "Try again in a moment.", []Action{TryAgain}},
	BadInput:       {"Cannot connect", "", []Action{OtherInvite}},
	PortTaken:      {"Cannot open a room", "Another copy of the game may be hosting on this machine.", []Action{TryAgain}},
	Unreachable:    {"No answer", "If it is only restarting, it will be back in a moment.", []Action{TryAgain, OtherInvite}},
	ServerStopping: {"The server stopped", "If it is only restarting, it will be back in a moment.", []Action{TryAgain}},
	Refused:        {"The server refused", "", []Action{TryAgain}},
	NoRoom:         {"No such room", "A room closes when its host leaves.", []Action{OtherInvite, Host}},
	RoomFull:       {"The room is full", "You can watch, or try again when someone has left.", []Action{Watch, TryAgain, Host}},
	RoomIdle:       {"The room closed", "Open a new one when you are ready to play.", []Action{Host}},
	HostGone:       {"The host has gone", "They may only be reloading, or starting their game again.", []Action{TryAgain, Host}},
	NoRoute:        {"Cannot connect", "Update both games, try another network, or meet on a server that can relay the match.", []Action{TryAgain, Host}},
	Version:        {"Another version", "You can play each other once you have the same release.", nil},
	Content:        {"Other fighters or stages", "Everyone needs the same fighter and stage files.", nil},
	SeatLost:       {"Your seat is gone", "You can come in again if the room has a free one.", []Action{TryAgain, Host}},
	SeatTaken:      {"Playing elsewhere", "Carry on in the other window or tab.", nil},
	Left:           {"The room closed", "To play on, you need another room.", []Action{Host, OtherInvite}},
	Lost:           {"Disconnected", "It may be your connection or theirs. If the room is still open, you can come in again.", []Action{TryAgain, Host}},
	Stalled:        {"The match stopped", "Their game may have hung. If the room is still open, you can come in again.", []Action{TryAgain, Host}},
	Misbehaved:     {"Disconnected", "Their game may be damaged or changed.", []Action{Host}},
	Dropped:        {"Disconnected", "Check your connection. You can watch, or come in again when the room has a free seat.", []Action{TryAgain, Watch}},
	CutShort:       {"The match stopped", "", []Action{Watch}},
	Crowded:        {"No room to watch", "The players come first. You can try again in a minute.", []Action{Watch}},
	OutOfSync:      {"Out of sync", "Another game has the match differently, so you cannot play in it. You can come in for the next.", []Action{TryAgain}},
	Missing:        {"Disconnected", "", []Action{TryAgain}},
	Removed:        {"Out of the room", "", []Action{Host, OtherInvite}},
	Locked:         {"The room is locked", "Ask its host to unlock it.", []Action{TryAgain, Host}},
	Skipped:        {"Skipped", "Join the queue again when you are ready.", nil},
	EveningOver:    {"That was the last set", "", []Action{Host}},
	MatchOver:      {"The match is over", "The others wait only for a few seconds. What you played is in your replays.", []Action{TryAgain, Host}},
}

// Failure is a cause, with one sentence on what happened.
type Failure struct {
	Cause Cause
	// Who is the name, in that sentence, of whoever it is about. It may be empty.
	Who string

	err error
}

// New returns a failure whose sentence is formatted as by fmt.Errorf.
func New(cause Cause, who, format string, args ...any) *Failure {
	return &Failure{Cause: cause, Who: who, err: fmt.Errorf(format, args...)}
}

// networkCauses is searched in order, since an error may be of two kinds.
var networkCauses = []struct {
	kind  error
	cause Cause
}{
	{neterror.ErrBadInvite, BadInput}, {neterror.ErrBadConfig, BadInput}, {context.Canceled, BadInput},
	{neterror.ErrHostGone, HostGone}, {neterror.ErrServerStopping, ServerStopping},
	{neterror.ErrListen, PortTaken}, {neterror.ErrUnreachable, Unreachable}, {neterror.ErrNotBackstep, Unreachable},
	{neterror.ErrMismatch, Version}, {neterror.ErrNoRoom, NoRoom}, {neterror.ErrLocked, Locked}, {neterror.ErrRoomFull, RoomFull},
	{neterror.ErrCodeInUse, Refused}, {neterror.ErrLimit, Refused}, {neterror.ErrNoReferee, Refused},
	{neterror.ErrSeatLost, SeatLost}, {neterror.ErrSeatTaken, SeatTaken}, {neterror.ErrNoRoute, NoRoute},
	{neterror.ErrLeft, Left}, {neterror.ErrLost, Lost}, {neterror.ErrFlooded, Misbehaved},
}

// Of returns the failure that err holds, or else makes one of an error from netp2p.
func Of(err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	for _, known := range networkCauses {
		if errors.Is(err, known.kind) {
			return &Failure{Cause: known.cause, err: err}
		}
	}
	return &Failure{Cause: Other, err: err}
}

// Error says what happened.
func (f *Failure) Error() string { return f.err.Error() }
func (f *Failure) Unwrap() error { return f.err }

// Title is a heading of a few words.
func (f *Failure) Title() string { return wordings[f.Cause].title }

// Advice is whole sentences on what to do, or empty if Error has said it all.
func (f *Failure) Advice() string {
	// A page has no command line.
	if (f.Cause == Unreachable || f.Cause == NoRoute) && runtime.GOOS != "js" {
		return f.Remedy() + ` To learn more, run "backstep doctor" with the invite or server.`
	}
	return f.Remedy()
}

// Remedy is the Advice for those who have run "backstep doctor" already.
func (f *Failure) Remedy() string { return wordings[f.Cause].advice }

// Actions returns what to offer, the likeliest first.
func (f *Failure) Actions() []Action { return wordings[f.Cause].actions }
