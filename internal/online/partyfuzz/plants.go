package partyfuzz

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// Plant is a known bug, which proves that a check can fail. It lives in a link, a
// disk or a server of the fuzzer's own, and leaves no trace in the game. A case
// names its plant, so a name keeps its meaning.
type Plant struct {
	Name, About string

	messages  func() func(string) string // for each link, edits what arrives
	roomError func(error) error
	tamper    func(*rooms.Message) bool
	savedSeat func(*netplay.SavedSeat)
	file      func(io.WriteCloser) io.WriteCloser

	keepSeatFile, keepRoom, logInTick, diskInTick bool
}

// Plants returns them all.
func Plants() []Plant {
	return []Plant{
		{Name: "lost-token", About: "a saved seat has no token", savedSeat: func(seat *netplay.SavedSeat) { seat.Token = "" }},
		{Name: "lost-pick", About: "a saved seat has no pick", savedSeat: func(seat *netplay.SavedSeat) { seat.Pick = 0 }},
		{Name: "lost-ready", About: "the hub never hears that a guest is ready", messages: replacing(`"selection"`, `"ready":true`, `"ready":false`)},
		{Name: "lost-departure", About: "word that a player has gone never comes", messages: losingDepartures},
		{Name: "own-timeout", About: "each game counts down from its own time-out", messages: replacing(`"hello"`, `"timeout":`, `"x":`)},
		{Name: "stuck-lock", About: "the server never unlocks a room", tamper: func(m *rooms.Message) bool { return m.Type != rooms.TypeLock || m.Locked }},
		{Name: "wrong-roster", About: "a roster has the wrong name for a spectator", messages: replacing(`"roster"`, `"seat":-1`, `"seat":-1,"name":"?"`)},
		{Name: "other-fighter", About: "a guest starts the match with another fighter", messages: replacing(`"start"`, `"character":0`, `"character":1`)},
		{Name: "wrong-winner", About: "the hub hears that the loser won", messages: replacing(`"selection"`, `"winners":1`, `"winners":2`)},
		{Name: "lost-table", About: "a group's new hub is handed a table that lacks a win", messages: losingAWin},
		{Name: "blame-firewall", About: "a host who has gone is taken for a firewall", roomError: blameFirewall},
		{Name: "strict-reader", About: "a message of a later release is taken for a damaged one", messages: replacing(`"greetings"`, `{`, `[`)},
		{Name: "silent-disk", About: "a write that fails is not reported", file: func(f io.WriteCloser) io.WriteCloser { return silentFile{f} }},
		{Name: "torn-recording", About: "a recording loses one of its writes", file: func(f io.WriteCloser) io.WriteCloser { return &tornFile{WriteCloser: f} }},
		{Name: "open-file", About: "a recording is never closed", file: func(f io.WriteCloser) io.WriteCloser { return unclosedFile{f} }},
		{Name: "open-room", About: "a room is never closed", keepRoom: true},
		{Name: "kept-seat", About: "a seat's file is never removed", keepSeatFile: true},
		{Name: "empty-rooms", About: "the server does not hear anyone leave", tamper: func(m *rooms.Message) bool { return m.Type != rooms.TypeLeave }},
		{Name: "log-in-tick", About: "the log goes straight to the terminal", logInTick: true},
		{Name: "disk-in-tick", About: "background work is done on the spot", diskInTick: true},
		{Name: "message-panic", About: "a message of a later release is a panic", messages: panicking},
	}
}

// findPlant returns the zero Plant for no name.
func findPlant(name string) (Plant, error) {
	if name == "" {
		return Plant{}, nil
	}
	var known []string
	for _, plant := range Plants() {
		if strings.EqualFold(plant.Name, name) {
			return plant, nil
		}
		known = append(known, plant.Name)
	}
	return Plant{}, fmt.Errorf("the party has no plant called %.40q; it has %s", name, strings.Join(known, ", "))
}

func isKind(message, quotedKind string) bool { return strings.HasPrefix(message, "{"+quotedKind) }

func replacing(quotedKind, old, replacement string) func() func(string) string {
	return func() func(string) string {
		return func(message string) string {
			if isKind(message, quotedKind) {
				return strings.Replace(message, old, replacement, 1)
			}
			return message
		}
	}
}

// losingAWin also makes the table seem the newest.
func losingAWin() func(string) string {
	return func(message string) string {
		if isKind(message, `"handover"`) {
			return strings.NewReplacer(`"wins":1`, `"wins":0`, `"revision":`, `"revision":9`).Replace(message)
		}
		return message
	}
}

func losingDepartures() func(string) string {
	departed := false
	return func(message string) string {
		departed = departed || isKind(message, `"departure"`)
		if departed && (isKind(message, `"departure"`) || isKind(message, `"roster"`)) {
			return ""
		}
		return message
	}
}

func panicking() func(string) string {
	return func(message string) string {
		if isKind(message, `"greetings"`) {
			panic("no handler for this kind of message")
		}
		return message
	}
}

func blameFirewall(err error) error {
	if errors.Is(err, neterror.ErrHostGone) {
		return neterror.ErrNoRoute
	}
	return err
}

type silentFile struct{ io.WriteCloser }

func (f silentFile) Write(data []byte) (int, error) {
	_, _ = f.WriteCloser.Write(data)
	return len(data), nil
}

type tornFile struct {
	io.WriteCloser
	writes int
}

func (f *tornFile) Write(data []byte) (int, error) {
	f.writes++
	if f.writes == 2 {
		return len(data), nil
	}
	return f.WriteCloser.Write(data)
}

type unclosedFile struct{ io.Writer }

func (unclosedFile) Close() error { return nil }
