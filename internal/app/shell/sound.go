package shell

import (
	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/settings"
)

// mix keeps the volumes and the music in step with the settings and the screens.
func (sh *Shell) mix() {
	v := sh.Settings.Volume
	level := func(volume int) float64 { return float64(volume) / settings.MaxVolume }
	sh.Mixer.SetVolume(level(v.Master), level(v.Music), level(v.Effects))

	// A stage's music plays on under the menus that are opened over its fight.
	track := audio.MenuMusic
	for _, l := range sh.layers {
		if l.viewer != nil {
			track = l.viewer.Scene().Music
		}
	}
	sh.Mixer.Music(track)

	if err := sh.Mixer.Err(); err != nil && !sh.muted {
		sh.muted = true
		sh.Logf("Playing without sound: %v", err)
	}
}
