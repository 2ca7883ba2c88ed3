package rooms

import (
	"cmp"
	"log/slog"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// Options configures Host and Join.
type Options struct {
	// Game keeps different games apart: a guest's must equal its host's.
	Game string
	// Code is the host's choice of 4 to 12 letters or digits. The default
	// cannot be guessed.
	Code string
	// Players is the host's choice of 2 (the default) to MaxPlayers.
	Players int
	// Group, from the host, asks for a room of GroupPlayers in its place.
	Group bool
	// Refereed, from the host, asks for a room whose hub is the server.
	Refereed bool
	// Public, from the host, puts the room in the server's list, under Title and
	// HostName. Each is cut to 40 characters of plain text.
	Public          bool
	Title, HostName string
	// Rules names the game's version and content, in up to 64 bytes. Queue
	// pairs only equal ones, and the list shows it.
	Rules string
	// Spectate asks for a spectator's seat.
	Spectate bool
	// Token, from an earlier Client, takes its seat back.
	Token string
	// Timeout is the links'. A long one also gives the server longer to answer.
	Timeout time.Duration
	Log     *slog.Logger
}

// HostHello returns the first message of a host. An instance is random text that
// names this run of the program.
func (o Options) HostHello(instance string) (Message, error) {
	hello := Message{
		Type: TypeHost, Code: strings.TrimSpace(o.Code), Players: cmp.Or(o.Players, 2), Refereed: o.Refereed, Public: o.Public,
		Title: plaintext.Clean(o.Title, MaxTextRunes), HostName: plaintext.Clean(o.HostName, MaxTextRunes),
	}
	if hello.Code != "" && !ValidCode(hello.Code) {
		return Message{}, neterror.New(neterror.ErrBadConfig, nil, "the room code %q is not 4 to 12 letters or digits", o.Code)
	}
	if o.Group {
		hello.Players = GroupPlayers
	} else if hello.Players < 2 || hello.Players > MaxPlayers {
		return Message{}, neterror.New(neterror.ErrBadConfig, nil, "a room holds 2 to %d players, not %d", MaxPlayers, o.Players)
	}
	if t, ok := ParseToken(o.Token); ok && hello.Code == "" {
		hello.Code = t.Code
	}
	return o.complete(hello, instance)
}

// JoinHello returns the first message of a guest.
func (o Options) JoinHello(code, instance string) (Message, error) {
	return o.complete(Message{Type: TypeJoin, Code: code, Spectate: o.Spectate}, instance)
}

// QuickHello returns the first message of a player who wants a quick match.
func (o Options) QuickHello(instance string) (Message, error) {
	o.Token = ""
	return o.complete(Message{Type: TypeQuick, Players: 2}, instance)
}

func (o Options) complete(hello Message, instance string) (Message, error) {
	if max(len(o.Game), len(o.Rules)) > maxNameBytes || !plaintext.Fits(o.Game+o.Rules, 2*maxNameBytes) {
		return Message{}, neterror.New(neterror.ErrBadConfig, nil, "the name of the game or its rules is not printable text of at most %d bytes", maxNameBytes)
	}
	if _, ok := ParseToken(o.Token); o.Token != "" && !ok {
		return Message{}, neterror.New(neterror.ErrBadConfig, nil, "the saved seat token is damaged, or from a newer release")
	}
	hello.Version, hello.Game, hello.Rules, hello.Token = Version, o.Game, o.Rules, o.Token
	hello.Instance, hello.Acks = instance, true
	return hello, nil
}

// CheckAnswer returns nil if a server's first message grants what hello asked.
func CheckAnswer(hello, answer Message) error {
	switch {
	case answer.Type == TypeRefuse:
		return answer.Why()
	case answer.Type == TypeRooms && hello.Type == TypeList:
		return nil
	case answer.Type != TypeWelcome, answer.Version != Version, !ValidPlayers(answer.Players), !ValidCode(answer.Code):
		return RefuseMalformed
	}
	return nil
}
