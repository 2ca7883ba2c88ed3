package settings

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
	"github.com/backstep-game/backstep/rollback"
)

// File is the name of the settings' file.
const File = "settings.toml"

// settingsVersion is the newest version of the file's format.
const settingsVersion = 2

const (
	// MaxServer is the longest address of a server, in characters.
	MaxServer = 300
	// AutoDelay has the input delay picked from the measured ping.
	AutoDelay = -1
	// MaxVolume is full volume.
	MaxVolume = 100
	// MinTimeout and MaxTimeout bound the wait for a silent player, in seconds.
	MinTimeout, MaxTimeout = 5, 120
	// LongestPing is the most that MaxPing can be, in milliseconds.
	LongestPing = 1000
)

// Chat is how much of what others say is shown.
type Chat int

// The amounts.
const (
	AllChat Chat = iota
	PhrasesOnly
	NoChat
)

var chatNames = []string{AllChat: "all", PhrasesOnly: "phrases", NoChat: "off"}

// Settings is what a player has chosen.
type Settings struct {
	Name           string
	Server         string // of the lobby, or empty
	Delay          int    // frames of input delay online, or AutoDelay
	Timeout        int    // seconds that a silent player is waited for
	RelayOnly      bool   // hide this machine's address from the other players
	HostHere       bool   // open rooms on this machine, even though there is a Server
	HideInvite     bool   // keep it off the screen, for a stream
	MaxPing        int    // the milliseconds past which a quick match is declined, or 0
	Chat           Chat
	Fullscreen     bool
	ReduceShake    bool
	ReduceFlashing bool
	HideKeys       bool // leave the keys off the fight screen
	Volume         Volume
	Bindings       input.Bindings
}

// Volume holds levels from 0 to MaxVolume.
type Volume struct {
	Master  int `toml:"master"`
	Music   int `toml:"music"`
	Effects int `toml:"effects"`
}

// Default returns the settings of a new player.
func Default() Settings {
	return Settings{
		Delay: AutoDelay, Timeout: int(rollback.DefaultTimeout.Seconds()),
		Volume: Volume{Master: 80, Music: 60, Effects: 100}, Bindings: input.DefaultBindings(),
	}
}

// Open returns the settings kept in a folder. If they cannot be read it returns
// the defaults as well as the error.
func Open(folder string) (*Store[Settings], error) {
	return open(filepath.Join(folder, File), Default(), Read, encodeSettings)
}

// Read reads a settings file. What it leaves out has its default.
func Read(path string) (Settings, error) { return read(path, decodeSettings) }

func decodeSettings(root tomlfile.Value) (Settings, error) {
	err := checkVersion(root, settingsVersion)
	if err != nil {
		return Settings{}, err
	}
	root.Allow("version", "name", "server", "delay", "timeout", "relay_only", "host_here", "hide_invite", "max_ping", "chat",
		"fullscreen", "reduce_shake", "reduce_flashing", "hide_keys", "volume", "keys", "keys2", "pad")
	s := Default()
	s.Name, s.Server = readLine(root.Get("name"), plaintext.MaxPlayerName), readLine(root.Get("server"), MaxServer)
	if delay := root.Get("delay"); delay.Exists() && !strings.EqualFold(delay.Literal(), "auto") {
		if s.Delay, err = strconv.Atoi(delay.Literal()); err != nil || s.Delay < 0 || s.Delay > rollback.MaxDelay() {
			delay.Failf(`must be "auto" or 0 to %d frames`, rollback.MaxDelay())
		}
	}
	s.Timeout = root.Get("timeout").IntOr(s.Timeout, MinTimeout, MaxTimeout)
	s.RelayOnly = root.Get("relay_only").Bool()
	s.HostHere, s.HideInvite = root.Get("host_here").Bool(), root.Get("hide_invite").Bool()
	s.MaxPing = root.Get("max_ping").IntOr(0, 0, LongestPing)
	if chat := root.Get("chat"); chat.Exists() {
		s.Chat = Chat(chat.Choice(chatNames...))
	}
	s.Fullscreen = root.Get("fullscreen").Bool()
	s.ReduceShake = root.Get("reduce_shake").Bool()
	s.ReduceFlashing = root.Get("reduce_flashing").Bool()
	s.HideKeys = root.Get("hide_keys").Bool()

	volume := root.Get("volume")
	volume.Allow("master", "music", "effects")
	s.Volume = Volume{
		Master:  volume.Get("master").IntOr(s.Volume.Master, 0, MaxVolume),
		Music:   volume.Get("music").IntOr(s.Volume.Music, 0, MaxVolume),
		Effects: volume.Get("effects").IntOr(s.Volume.Effects, 0, MaxVolume),
	}
	readMap(root.Get("keys"), &s.Bindings.Keys[0], parseKey)
	readMap(root.Get("keys2"), &s.Bindings.Keys[1], parseKey)
	readMap(root.Get("pad"), &s.Bindings.Pad, parseControl)
	return s, root.Err()
}

func readLine(value tomlfile.Value, longest int) string {
	if !value.Exists() {
		return ""
	}
	text := strings.TrimSpace(value.Literal())
	if !plaintext.Fits(text, longest) {
		value.Failf("must be at most %d printable characters", longest)
	}
	return plaintext.Clean(text, longest)
}

func readMap[C comparable](table tomlfile.Value, into *input.Map[C], parse func(string) (C, error)) {
	var names []string
	for action := range input.ActionCount {
		names = append(names, strings.ToLower(action.String()))
	}
	table.Allow(names...)
	for action, name := range names {
		list := table.Get(name)
		if !list.Exists() {
			continue
		}
		into[action] = nil
		for _, item := range list.Items() {
			c, err := parse(strings.TrimSpace(item.Literal()))
			if err != nil {
				item.Failf("%v", err)
			}
			into[action] = append(into[action], c)
		}
	}
}

func parseKey(name string) (key input.Key, err error) {
	if err := key.UnmarshalText([]byte(name)); err != nil {
		return key, err
	}
	if input.Reserved(key) {
		return key, fmt.Errorf("%v has a job of its own and cannot be bound", key)
	}
	return key, nil
}

func parseControl(name string) (control input.Control, err error) {
	if err := control.UnmarshalText([]byte(name)); err != nil {
		return control, err
	}
	if control.Reserved() {
		return control, fmt.Errorf("%v pauses the game and cannot be bound", control)
	}
	return control, nil
}

// mapTable gives a Map's keys their order in the file.
type mapTable[C comparable] struct {
	Up       []C `toml:"up"`
	Down     []C `toml:"down"`
	Left     []C `toml:"left"`
	Right    []C `toml:"right"`
	Light    []C `toml:"light"`
	Heavy    []C `toml:"heavy"`
	Special  []C `toml:"special"`
	Throw    []C `toml:"throw"`
	Backstep []C `toml:"backstep"`
}

func tableOf[C comparable](m input.Map[C]) mapTable[C] {
	return mapTable[C]{m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8]}
}

func encodeSettings(s Settings) ([]byte, error) {
	delay := "auto"
	if s.Delay != AutoDelay {
		delay = strconv.Itoa(s.Delay)
	}
	return encodeVersioned(settingsVersion, struct {
		Name           string                  `toml:"name"`
		Server         string                  `toml:"server"`
		Delay          string                  `toml:"delay" comment:"Input delay online: 'auto', or a number of frames."`
		Timeout        int                     `toml:"timeout" comment:"Seconds to wait for a silent player."`
		RelayOnly      bool                    `toml:"relay_only"`
		HostHere       bool                    `toml:"host_here"`
		HideInvite     bool                    `toml:"hide_invite"`
		MaxPing        int                     `toml:"max_ping" comment:"The longest round trip for a quick match, in milliseconds, or 0 for any."`
		Chat           string                  `toml:"chat" comment:"What others say: 'all', 'phrases' or 'off'."`
		Fullscreen     bool                    `toml:"fullscreen"`
		ReduceShake    bool                    `toml:"reduce_shake"`
		ReduceFlashing bool                    `toml:"reduce_flashing"`
		HideKeys       bool                    `toml:"hide_keys"`
		Volume         Volume                  `toml:"volume" comment:"From 0 to 100."`
		Keys           mapTable[input.Key]     `toml:"keys" comment:"Keys are named by their places on a US keyboard."`
		Keys2          mapTable[input.Key]     `toml:"keys2"`
		Pad            mapTable[input.Control] `toml:"pad" comment:"ButtonN and AxisN are for pads without the standard layout."`
	}{
		s.Name, s.Server, delay, s.Timeout, s.RelayOnly, s.HostHere, s.HideInvite, s.MaxPing, chatNames[s.Chat],
		s.Fullscreen, s.ReduceShake, s.ReduceFlashing, s.HideKeys, s.Volume,
		tableOf(s.Bindings.Keys[0]), tableOf(s.Bindings.Keys[1]), tableOf(s.Bindings.Pad),
	})
}

func (c Chat) String() string { return chatNames[c] }
