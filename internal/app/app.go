// Package app is the game's window. It wires the groups of screens beneath it to
// one shell and to each other, and holds no rule of the game or of the network.
package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/app/arena"
	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/learn"
	"github.com/backstep-game/backstep/internal/app/local"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/online"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/settingsmenu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/app/title"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
)

// machine is what the game uses of the computer, besides the window.
type machine struct {
	folders    backup.Folders
	pickFile   func() // nil on a desktop
	clipboard  shell.Clipboard
	export     func(name string, data []byte) (where string, err error)
	mixer      *audio.Mixer // nil is silent
	art        *shell.Art
	batch      *ui.Batch
	stunServer string // for those who opt in
	seed       func() uint32
}

// game is the shell, and what the window must see to as it closes. No screen holds it.
type game struct {
	shell  *shell.Shell
	online *online.Screens
	// verdict is what the command line is told.
	verdict error
}

// newGame fails only if the request cannot be opened at all.
func newGame(ctx context.Context, request launch.Request, m machine, now time.Time) (*game, error) {
	rules, first := request.Options.Rules, request.Options.Fighter
	if len(rules.StagesFor(sim.ModeDuel)) == 0 {
		return nil, errors.New("the content folder leaves no duel stage, and the game's screens need one")
	}
	store, unreadable := settings.Open(m.folders.Config)
	// Only a key or a tap can make a page fill the screen.
	store.Value.Fullscreen = store.Value.Fullscreen && !inBrowser
	sh := shell.New(ctx, shell.Config{
		Settings: store, Clipboard: m.clipboard, Export: m.export, PickFile: m.pickFile, Folders: m.folders,
		Mixer: m.mixer, Art: m.art, Batch: m.batch, Rules: rules,
	}, now)
	g := &game{shell: sh}
	verdict := func(err error) { g.verdict = err }
	options := func() netplay.Options { return withSettings(request.Options, sh.Settings) }

	selects := &selection.Screens{Shell: sh, Rules: rules, Seed: m.seed, Picks: sim.Duel(first, uint8((int(first)+1)%len(rules.Characters)))}
	selects.Picks.Stage = request.Options.Stage
	recordings := &replays.Screens{Shell: sh, Rules: rules, Folder: m.folders.Replays, Where: whereReplaysAre(m.folders.Replays)}
	openCard := func(path string) { replays.OpenCard(sh, path) }
	here := &local.Screens{
		OpenCard: openCard, Watch: func(path string) { replays.Watch(sh, path) },
		Shell: sh, Select: selects, Options: func() match.Options { return options().Options }, Seed: m.seed, Verdict: verdict,
	}
	learning := &learn.Screens{Shell: sh, Rules: rules, Seed: m.seed, Select: selects, Local: here, ConfigFolder: m.folders.Config, Content: request.Content}
	arenas := &arena.Screens{Shell: sh, Rules: rules, Seed: m.seed, Select: selects, Local: here}
	g.online = &online.Screens{
		Shell: sh, Select: selects, Options: options, Here: request.Room, STUNServer: m.stunServer, Verdict: verdict,
		ServesBrowsers: servesBrowsers, CannotHost: request.CannotHost, Elsewhere: func(invite string, watch bool) bool { return openElsewhere(sh, invite, watch) },
		Train: learning.WarmUp, OpenCard: openCard,
	}
	arenas.Host, sh.EachFrame = g.online.Host, g.online.Run

	items := []menu.Item{
		{Label: "Play online", Help: "Invite a friend or a group, join one, or meet a stranger.", Do: g.online.Open},
		{Label: "Play the CPU", Help: "Best of three, at any level.", Do: here.PlayCPU},
		{Label: "Two players", Help: "On this machine, with one keyboard or with pads.", Do: here.PlayShared},
		{Label: "Arena", Help: "Two to four players, platforms and weapons; here or online.", Do: func() { arenas.Open() }},
		{Label: "Learn and train", Help: "A two-minute tutorial, the arcade ladder and training.", Do: learning.Open},
		{Label: "Replays", Help: "Every match is recorded.", Do: recordings.Open},
		{Label: "Settings", Help: "Keys, pads, sound and comfort.", Do: func() { settingsmenu.Open(sh) }},
	}
	if !inBrowser { // where only the player can close the tab
		items = append(items, menu.Item{Label: "Quit", Do: sh.Quit})
	}
	sh.Push(title.New(sh, rules, m.seed, items))
	if unreadable != nil {
		reportSettings(sh, unreadable, request.Screen)
	}

	var err error
	switch request.Screen {
	case launch.Host:
		g.online.HostRequested()
	case launch.Join:
		g.online.JoinRequested(request.Invite)
	case launch.Quick:
		g.online.QuickMatchRequested()
	case launch.Local:
		err = here.PlayRequested(request)
	case launch.Replay:
		if inBrowser { // where there is no terminal to complain in
			replays.Watch(sh, request.File)
		} else {
			err = replays.WatchFile(sh, request.File)
		}
	case launch.Title:
		g.online.Rejoin()
	}
	return g, err
}

func reportSettings(sh *shell.Shell, err error, opening launch.Screen) {
	if opening != launch.Title {
		sh.Warn(err)
		return
	}
	sh.LogError(err)
	why := shell.Sentence(err)
	if inBrowser { // where nobody can reach the file, and the console has the cause
		why = "The settings that this browser kept cannot be read."
	}
	d := sh.NewDialog("Settings not read", why+"\n\nThe game will use the defaults, and save no changes until they are mended or reset.",
		menu.Item{Label: "Leave them as they are", Do: sh.Pop}, menu.Item{Label: "Reset them, and keep a copy", Do: sh.Instead(sh.ResetSettings)})
	d.Widen(60)
	d.Accent = paint.Coral
	sh.Push(d)
}

// withSettings fills in what the command line's options left open.
func withSettings(options netplay.Options, s *settings.Settings) netplay.Options {
	options.Name = cmp.Or(options.Name, s.Name)
	if options.Delay == nil && s.Delay != settings.AutoDelay {
		options.Delay = new(s.Delay)
	}
	options.Timeout = cmp.Or(options.Timeout, time.Duration(s.Timeout)*time.Second)
	options.MaxPing = cmp.Or(options.MaxPing, time.Duration(s.MaxPing)*time.Millisecond)
	options.RelayOnly = options.RelayOnly || s.RelayOnly
	return options
}

// diskPatience is how long a closing window waits for its last saves.
const diskPatience = 5 * time.Second

// shutDown closes every screen, so that recordings are complete and peers hear
// a goodbye, and returns the verdict.
func (g *game) shutDown() error {
	g.shell.Quit()
	g.online.AwaitGoodbyes()
	if !g.shell.AwaitDisk(diskPatience) {
		return cmp.Or(g.verdict, errors.New("the disk does not answer, so the last settings or progress may not be saved"))
	}
	return g.verdict
}
