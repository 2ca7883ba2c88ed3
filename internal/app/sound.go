package app

import (
	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/settings"
)

// mix keeps the volumes and the music in step with the settings and the screens.
func (a *App) mix() {
	v := a.settings.Value.Volume
	level := func(volume int) float64 { return float64(volume) / settings.MaxVolume }
	a.mixer.SetVolume(level(v.Master), level(v.Music), level(v.Effects))

	// A stage's music plays on under the menus that are opened over its fight.
	track := audio.MenuMusic
	for _, l := range a.stack {
		if l.viewer != nil {
			track = string(l.viewer.fightView().scene)
		}
	}
	a.mixer.Music(track)

	if err := a.mixer.Err(); err != nil && !a.muted {
		a.muted = true
		a.logf("Playing without sound: %v", err)
	}
}
