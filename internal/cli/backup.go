package cli

import (
	"fmt"
	"io"

	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/text/report"
)

type backupCommand struct {
	Save    backupSaveCommand    `cmd:"" help:"Put your settings, progress and replays in one file."`
	Restore backupRestoreCommand `cmd:"" help:"Add what is in such a file, from a browser or another machine."`
}

type backupSaveCommand struct {
	New string `arg:"" help:"The zip file to write. It must be a new one."`
}

func (c *backupSaveCommand) Run(env *Env) error {
	var contents backup.Contents
	err := writeNew(c.New, func(out io.Writer) (err error) {
		contents, err = backup.Usual().Pack(out)
		return err
	})
	if err != nil {
		return err
	}
	return printResult(env, contents, fmt.Sprintf("Saved %v as %s\n", contents, report.Safe(c.New)))
}

type backupRestoreCommand struct {
	File string `arg:"" help:"The zip file."`
}

func (c *backupRestoreCommand) Run(env *Env) error {
	contents, err := backup.Usual().Restore(c.File)
	if err != nil {
		return err
	}
	return printResult(env, contents, fmt.Sprintf("Restored %v\n", contents))
}
