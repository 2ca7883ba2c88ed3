//go:build !js

package app

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/server/web"
)

// onPlatform adds nothing on a desktop. See page_js.go.
func (w *window) onPlatform() ebiten.Game { return w }

// servesBrowsers says that an invite to this game can be opened as a page.
var servesBrowsers = web.Built

const inBrowser = false

func whereReplaysAre(folder string) string { return folder }

// openElsewhere is never needed: a desktop can reach any server.
func openElsewhere(string, bool) bool { return false }
