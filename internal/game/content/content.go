// Package content compiles fighter and stage files, which docs/fighters.md
// describes, to the sim's Rules. It owns the format, its defaults and the
// built-in files. It does no float arithmetic on anything that a step reads, and
// leaves the meaning of a file's art to package look.
package content

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// formatVersion is the newest version of the files' format. A file must compile
// to the same rules for ever, so no default changes and no range narrows.
const formatVersion = 2

// maxFiles bounds a content folder, and with it the size of a ruleset, which
// every replay carries. largest_test.go holds this package's limits to a replay's.
const maxFiles = 32

//go:embed builtin/*.toml
var builtinFiles embed.FS

// builtinNames is the order of the select screen. The first of each kind is the default.
var builtinNames = []string{
	"rook.toml", "vesper.toml", "brick.toml", "halo.toml", "heron.toml", "encore.toml",
	"rooftop.toml", "harbour.toml", "shrine.toml",
	"skyline.toml", "drydock.toml", "pagoda.toml",
}

// File is one compiled file: a fighter or a stage.
type File struct {
	Fighter *sim.Character
	Stage   *sim.Stage
}

// Describes reports whether a TOML file is meant as a fighter or a stage, even
// if it is a faulty one.
func Describes(root tomlfile.Value) bool {
	return slices.ContainsFunc([]string{"format", "fighter", "stage", "moves"}, func(key string) bool { return root.Get(key).Exists() })
}

// Compile reads a fighter or a stage. Its error is a *tomlfile.Error.
func Compile(root tomlfile.Value) (File, error) {
	root.Get("format").CheckVersion(formatVersion)
	var file File
	switch {
	case root.Get("fighter").Exists():
		file.Fighter = compileFighter(root)
	case root.Get("stage").Exists():
		file.Stage = compileStage(root)
	default:
		root.Allow(slices.Concat(fighterKeys, stageKeys)...)
		root.Failf(`the file must say what it is, with fighter = "its_id" or stage = "its_id"`)
	}
	if format := root.Get("format"); !format.Exists() {
		format.Failf("missing; begin the file with format = %d", formatVersion)
	}
	if err := root.Err(); err != nil {
		return File{}, err
	}
	return file, nil
}

// Builtin returns the fighters and stages that the game ships with. Each call
// returns a ruleset of its own.
func Builtin() *sim.Rules {
	rules := &sim.Rules{Version: sim.Version, Tuning: sim.DefaultTuning(), Arena: sim.DefaultArena()}
	for _, name := range builtinNames {
		builtin(name).addTo(rules)
	}
	return rules
}

// WithBoss returns some rules with the ladder's boss added, and the boss's index. No
// select screen offers it, so it is in no other ruleset.
func WithBoss(rules *sim.Rules) (*sim.Rules, uint8) {
	with := *rules
	with.Characters = append(slices.Clip(rules.Characters), *builtin("midnight.toml").Fighter)
	return &with, uint8(len(rules.Characters))
}

func builtin(name string) File {
	file, err := parse(name, builtinText(name))
	if err != nil {
		panic(fmt.Sprintf("built-in content is broken: %v", err))
	}
	return file
}

func builtinText(name string) []byte {
	data, err := builtinFiles.ReadFile("builtin/" + name)
	if err != nil {
		panic(err)
	}
	return data
}

func parse(name string, data []byte) (File, error) {
	root, err := tomlfile.Parse(name, data)
	if err != nil {
		return File{}, err
	}
	return Compile(root)
}

// Load returns the built-in rules with a folder's files laid over them: a file
// replaces the fighter or stage that has its id, or else adds one. An empty dir
// gives the built-ins alone.
func Load(dir string) (*sim.Rules, error) {
	mods, err := ReadMods(dir)
	if err != nil {
		return nil, err
	}
	return mods.Rules()
}

// Rules is Load for files that have been read.
func (mods Mods) Rules() (*sim.Rules, error) {
	rules := Builtin()
	var files []File
	sources := map[string]string{}
	for _, text := range mods {
		root, err := tomlfile.Parse(text.Path, text.Data)
		if err != nil {
			return nil, err
		}
		file, err := Compile(root)
		if err != nil {
			return nil, err
		}
		if other, taken := sources[file.label()]; taken {
			root.Get("fighter").Or(root.Get("stage")).Failf("%s is also in %s; give each its own id", file.label(), other)
			return nil, root.Err()
		}
		sources[file.label()] = text.Path
		files = append(files, file)
	}
	// Peers must get the same ruleset however they have named their files.
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.label(), b.label()) })
	for _, file := range files {
		file.addTo(rules)
	}
	return rules, nil
}

func (f File) label() string {
	if f.Fighter != nil {
		return fmt.Sprintf("fighter %q", f.Fighter.ID)
	}
	return fmt.Sprintf("stage %q", f.Stage.ID)
}

// Rules returns the built-in rules with this file laid over them.
func (f File) Rules() *sim.Rules {
	rules := Builtin()
	f.addTo(rules)
	return rules
}

func (f File) addTo(rules *sim.Rules) {
	if f.Fighter != nil {
		rules.Characters = put(rules.Characters, *f.Fighter, func(c sim.Character) bool { return c.ID == f.Fighter.ID })
	} else {
		rules.Stages = put(rules.Stages, *f.Stage, func(s sim.Stage) bool { return s.ID == f.Stage.ID })
	}
}

func put[T any](list []T, item T, replaces func(T) bool) []T {
	if i := slices.IndexFunc(list, replaces); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}
