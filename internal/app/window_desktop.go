//go:build !js

package app

import "github.com/hajimehoshi/ebiten/v2"

// onPlatform adds nothing on a desktop. See page_js.go.
func (w *window) onPlatform() ebiten.Game { return w }
