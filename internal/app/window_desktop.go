//go:build !js

package app

import (
	"context"
	"image"
	"path/filepath"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/app/systemfont"
	"github.com/backstep-game/backstep/internal/draw/icon"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/server/web"
)

// run returns once the window has closed and the beats have stopped. See page_js.go for a browser's.
func (w *window) run() error {
	var beats sync.WaitGroup
	defer beats.Wait()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	beats.Go(func() { w.beatWhileStalled(ctx) })
	ui.SystemLetter = new(systemfont.Letters).Get
	ebiten.SetWindowIcon([]image.Image{icon.Draw(16), icon.Draw(32), icon.Draw(48), icon.Draw(128)})
	w.opened = filesFromTheSystem()
	return runWindow(w)
}

// servesBrowsers says that an invite to this game can be opened as a page.
var servesBrowsers = web.Built

const inBrowser = false

func whereReplaysAre(folder string) string { return folder }

// openElsewhere is never needed: a desktop can reach any server.
func openElsewhere(*shell.Shell, string, bool) bool { return false }

// pickFile is nil, since a desktop's dialogs would need a toolkit.
var pickFile func()

func export(name string, data []byte) (where string, err error) {
	return exportTo(filepath.Join(filepath.Dir(recorder.DataDir()), "saved"), name, data)
}
