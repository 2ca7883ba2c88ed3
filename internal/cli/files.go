package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// This file is the files that commands are given: by name, by folder, or on standard input.

const standardInput = "-"

// filesIn replaces each folder by the files below it that have one of some extensions.
func filesIn(arguments []string, extensions ...string) (files []string, err error) {
	for _, argument := range arguments {
		if info, err := os.Stat(argument); argument == standardInput || err != nil || !info.IsDir() {
			files = append(files, argument)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(argument), ".", func(name string, entry fs.DirEntry, err error) error {
			// A hidden file is an editor's or the system's.
			if err == nil && !entry.IsDir() && entry.Name()[0] != '.' && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
				files = append(files, filepath.Join(argument, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", argument, err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: the folder has no %s file", argument, strings.Join(extensions, " or "))
		}
	}
	return files, nil
}

// readFile gives a file to a function, and puts its name on any error.
func readFile[T any](env *Env, file string, read func(io.Reader) (*T, error)) (*T, error) {
	if file != standardInput {
		return recording.Open(file, read)
	}
	in := env.Stdin
	if env.Stdin = nil; in == nil {
		return nil, errors.New("standard input can be read only once")
	}
	value, err := read(in)
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return value, nil
}

// readRecording reads that of any game.
func (env *Env) readRecording(file string) (*recording.Recording, error) {
	r, err := readFile(env, file, new(replay.Reader).ReadAny)
	if damage, ok := errors.AsType[*recording.Damage](err); ok && damage.Salvaged.Last() > damage.Salvaged.First() {
		err = fmt.Errorf("%w (backstep replay salvage saves what comes before)", err)
	}
	return r, err
}

// readReplay reads one that this program can play.
func (env *Env) readReplay(file string) (*replay.Replay, error) {
	r, err := env.readRecording(file)
	if err != nil {
		return nil, err
	}
	own, err := replay.Of(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return own, nil
}

// writeNew makes a file that does not exist yet, once its contents are whole.
func writeNew(file string, write func(io.Writer) error) error {
	var contents bytes.Buffer
	if err := write(&contents); err != nil {
		return err
	}
	return recorder.WriteNew(file, contents.Bytes())
}

// eachFile goes on to the next file after a bad one, and exits with the worst status.
func eachFile(ctx context.Context, files []string, do func(file string) (status int, err error)) error {
	worst := statusFine
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		status, err := do(file)
		if err != nil {
			return err
		}
		worst = max(worst, status)
	}
	if worst != statusFine {
		return exitStatus(worst)
	}
	return nil
}
