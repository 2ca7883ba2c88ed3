package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/title"
)

// freezeDisk stalls all of the window's work with files, until the function is called.
func (p *player) freezeDisk() (thaw func()) {
	frozen := make(chan struct{})
	p.diskFrozen = true
	p.shell.OnDisk(func() func() {
		<-frozen
		return nil
	})
	return func() {
		p.diskFrozen = false
		close(frozen)
		p.wait(3)
	}
}

func TestAnOnlineMatchGoesOnWhileItsSettingsWaitForTheDisk(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		host, path := two.host, filepath.Join(two.host.home, "settings.toml")
		two.meet()
		m, _ := two.begin()
		thaw := host.freezeDisk()
		host.tap(input.KeyF11, input.KeyEscape)
		host.pick("Settings", "Reduce shake")
		host.tap(input.KeyEscape, input.KeyEscape)
		before := m.Confirmed().Frame
		host.wait(200)
		if _, err := os.Stat(path); err == nil || m.Confirmed().Frame < before+180 {
			host.Errorf("the match went from frame %d to %d, and the file's error is %v", before, m.Confirmed().Frame, err)
		}
		thaw()
		if saved, err := settings.Read(path); err != nil || !saved.Fullscreen || !saved.ReduceShake {
			host.Errorf("the file has %+v, %v", saved, err)
		}
	})
}

func TestTourAFrozenDiskIsWaitedForOrGivenUp(t *testing.T) {
	p := sit(t, launch.Request{})
	thaw := p.freezeDisk()
	p.pick("Learn and train", "Arcade")
	p.wait(30)
	p.look("slow-disk")
	p.sees("The disk is slow to answer.")
	p.tap(input.KeyEscape)
	p.pick("Replays")
	p.wait(30)
	p.sees("The disk is slow to answer.")
	thaw()
	p.sees("No replays yet")
	p.tap(input.KeyEscape)
	at[*title.Screen](p)
}

func TestClosingTheWindowWaitsForItsSavesButNotForEver(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		p := two.host
		thaw := p.freezeDisk()
		p.tap(input.KeyF11)
		if err := p.game.shutDown(); !strings.Contains(fmt.Sprint(err), "the disk does not answer") {
			p.Errorf("the command line is told %v", err)
		}
		thaw()
		if saved, err := settings.Read(filepath.Join(p.home, "settings.toml")); err != nil || !saved.Fullscreen {
			p.Errorf("the file has %+v, %v", saved, err)
		}
	})
}
