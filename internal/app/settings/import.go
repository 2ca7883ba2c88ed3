package settings

import (
	"cmp"

	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// Import adds another machine's two files to those in a folder, and takes away nothing
// that was chosen or achieved here. Either may be nil. If any of the four cannot be
// read, nothing is changed.
func Import(folder string, settingsFile, progressFile []byte) error {
	theirSettings, settingsErr := parse(File, settingsFile, decodeSettings)
	theirProgress, progressErr := parse(ProgressFile, progressFile, decodeProgress)
	ourSettings, ourSettingsErr := Open(folder)
	ourProgress, ourProgressErr := OpenProgress(folder)
	if err := cmp.Or(settingsErr, progressErr, ourSettingsErr, ourProgressErr); err != nil {
		return err
	}
	if settingsFile != nil {
		theirSettings.Fullscreen = false // It belongs to that machine's screen.
		if err := ourSettings.Change(Default(), theirSettings); err != nil {
			return err
		}
	}
	if progressFile == nil {
		return nil
	}
	ourProgress.Value.add(theirProgress)
	return ourProgress.Save()
}

func parse[T any](name string, data []byte, decode func(tomlfile.Value) (T, error)) (value T, err error) {
	root, err := tomlfile.Parse(name, data)
	if err != nil {
		return value, err
	}
	return decode(root)
}

// add keeps, of two climbs of one ladder, the one that has got further.
func (p *Progress) add(other Progress) {
	p.TutorialDone = p.TutorialDone || other.TutorialDone
	for fighter, trials := range other.Trials {
		p.Pass(fighter, trials...)
	}
	for level, theirs := range other.Ladders {
		ladder := p.Ladders[level]
		ladder.Clear(theirs.Cleared...)
		if ladder.Fighter == "" || theirs.Rung > ladder.Rung {
			ladder.Fighter, ladder.Rung, ladder.Continues = theirs.Fighter, theirs.Rung, theirs.Continues
		}
		p.Ladders[level] = ladder
	}
}
