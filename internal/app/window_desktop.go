//go:build !js

package app

import (
	"context"
	"path/filepath"
	"sync"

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
	return runWindow(w)
}

// servesBrowsers says that an invite to this game can be opened as a page.
var servesBrowsers = web.Built

const inBrowser = false

func whereReplaysAre(folder string) string { return folder }

// openElsewhere is never needed: a desktop can reach any server.
func openElsewhere(string, bool) bool { return false }

func export(name string, data []byte) (where string, err error) {
	return exportTo(filepath.Join(filepath.Dir(recorder.DataDir()), "saved"), name, data)
}
