// Package settings keeps what a player has chosen and achieved, as versioned
// TOML files in their config folder. It never writes over a file that it cannot
// read, and nothing in it reaches the simulation.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/adrg/xdg"
	"github.com/natefinch/atomic"
	"github.com/pelletier/go-toml/v2"

	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// Folder returns where the user's files are kept.
func Folder() string { return filepath.Join(xdg.ConfigHome, "backstep") }

// Store is a file and the value in use. Change Value, then Save.
type Store[T any] struct {
	Value T
	Path  string

	read   func(path string) (T, error)
	encode func(T) ([]byte, error)
	unread bool // the file could not be read, so Value is not what it says
}

// open always returns a store. If the file is there but cannot be read, the
// store holds the defaults and the error says why.
func open[T any](path string, defaults T, read func(string) (T, error), encode func(T) ([]byte, error)) (*Store[T], error) {
	store := &Store[T]{Value: defaults, Path: path, read: read, encode: encode}
	value, err := read(path)
	if err == nil {
		store.Value = value
	} else if !errors.Is(err, fs.ErrNotExist) {
		store.unread = true
		return store, err
	}
	return store, nil
}

// Save replaces the file in one step, so that a crash leaves the old one or the
// new. It refuses if the file that is there now cannot be read: that one holds
// somebody's half-made edit, or a later release's settings. It also refuses if
// the file has been mended since it was opened, as Value began as the defaults.
func (s *Store[T]) Save() error {
	switch _, err := s.read(s.Path); {
	case errors.Is(err, fs.ErrNotExist):
		s.unread = false
	case err != nil:
		return fmt.Errorf("not saved, to keep a file that cannot be read: %w", err)
	case s.unread:
		return fmt.Errorf("not saved, to keep what is now in %s; start the game again to use it", s.Path)
	}
	data, err := s.encode(s.Value)
	if err != nil {
		return fmt.Errorf("saving %s: %w", s.Path, err)
	}
	// A link into a folder of dotfiles stays a link.
	path := s.Path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("saving %s: %w", s.Path, err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("saving %s: %w", s.Path, err)
	}
	return nil
}

// Change is Save for a file that another window may have changed too. Of a struct's
// fields it writes only those that differ between was and now.
func (s *Store[T]) Change(was, now T) error {
	if s.Value = now; s.unread {
		return s.Save()
	}
	if theirs, err := s.read(s.Path); err == nil {
		s.Value = theirs
		merge(reflect.ValueOf(&s.Value).Elem(), reflect.ValueOf(was), reflect.ValueOf(now))
	}
	return s.Save()
}

func merge(into, was, now reflect.Value) {
	switch {
	case reflect.DeepEqual(was.Interface(), now.Interface()):
	case into.Kind() == reflect.Struct:
		for i := range into.NumField() {
			merge(into.Field(i), was.Field(i), now.Field(i))
		}
	case into.Kind() == reflect.Array:
		for i := range into.Len() {
			merge(into.Index(i), was.Index(i), now.Index(i))
		}
	default:
		into.Set(now)
	}
}

// Reset moves a file that cannot be read aside, so that saving works again. It returns the copy's path.
func (s *Store[T]) Reset() (kept string, err error) {
	kept = s.Path + time.Now().Format(".2006-01-02-150405") + ".old"
	if err := os.Rename(s.Path, kept); err != nil {
		return "", err
	}
	return kept, s.Save()
}

func read[T any](path string, decode func(tomlfile.Value) (T, error)) (value T, err error) {
	root, err := tomlfile.Read(path)
	if err != nil {
		return value, err
	}
	return decode(root)
}

func checkVersion(root tomlfile.Value, newest int) error {
	root.Get("version").CheckVersion(newest)
	return root.Err()
}

func encodeVersioned[T any](version int, file T) ([]byte, error) {
	body, err := toml.Marshal(file)
	return append(fmt.Appendf(nil, "version = %d\n", version), body...), err
}
