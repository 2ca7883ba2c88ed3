//go:build !js

package cli

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/app/backup"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/tools/netbench"
)

// promised lists what scripts may rely on, for ever.
const promised = "../../docs/commands.txt"

// results has, for everything that --json can print, its type and a line that prints it.
var results = []struct {
	name string
	of   reflect.Type
	line string
}{
	{"match", reflect.TypeFor[match.Result](), twoBots + "--frames 5 --record a.bsr"},
	{"--version", reflect.TypeFor[versionResult](), "--version"},
	{"doctor", reflect.TypeFor[doctorResult](), "doctor"},
	{"serve", reflect.TypeFor[serveResult](), "serve --listen 127.0.0.1:0 --grace 0s --log-level error"},
	{"replay verify", reflect.TypeFor[verifyResult](), "replay verify a.bsr"},
	{"replay diff", reflect.TypeFor[diffResult](), "replay diff a.bsr a.bsr"},
	{"replay state", reflect.TypeFor[stateResult](), "replay state a.bsr"},
	{"replay salvage", reflect.TypeFor[salvageResult](), "replay salvage a.bsr b.bsr"},
	{"replay inspect", reflect.TypeFor[writtenResult](), "replay inspect a.bsr b.bsr"},
	{"replay stats", reflect.TypeFor[statsResult](), "replay stats a.bsr"},
	{"replay clip", reflect.TypeFor[clipResult](), "replay clip a.bsr a.gif"},
	{"fuzz", reflect.TypeFor[fuzzResult](), "fuzz --seed 1 --runs 1"},
	{"fuzz --plants", reflect.TypeFor[[]string](), "fuzz --plants"},
	{"moves", reflect.TypeFor[[]fighterMoves](), "moves"},
	{"moves --export", reflect.TypeFor[exportResult](), "moves --export out"},
	{"check", reflect.TypeFor[checked](), "check out/rook.toml"},
	{"backup save", reflect.TypeFor[backup.Contents](), "backup save all.zip"},
	{"backup restore", reflect.TypeFor[backup.Contents](), "backup restore all.zip"},
	{"bench net", reflect.TypeFor[[]netbench.Row](), "bench net --quick"},
}

func TestTheCommandLineOnlyGrows(t *testing.T) {
	now := listCommand(t, newParser(&root{}).Model.Node)
	for _, result := range results {
		now = append(now, listKeys("json "+result.name+": ", result.of, "")...)
	}
	for status, meaning := range map[int]string{
		statusFine: "fine", statusDifferent: "difference", statusBadInput: "bad input", statusNetwork: "network", statusInterrupted: "interrupted",
	} {
		now = append(now, fmt.Sprintf("status %d %s", status, meaning))
	}
	file, err := os.ReadFile(promised)
	if err != nil {
		t.Fatal(err)
	}
	listed := slices.DeleteFunc(strings.FieldsFunc(string(file), func(r rune) bool { return r == '\n' || r == '\r' }),
		func(line string) bool { return line[0] == '#' })
	if gone := without(listed, now); len(gone) > 0 {
		t.Errorf("scripts may rely on these, so they must come back:\n%s", strings.Join(gone, "\n"))
	}
	if added := without(now, listed); len(added) > 0 {
		t.Errorf("add these to %s, if they are to last for ever:\n%s", promised, strings.Join(added, "\n"))
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// listCommand also checks that --help explains all that it lists.
func listCommand(t *testing.T, command *kong.Node) []string {
	name := command.FullPath()
	lines := []string{name}
	if command.Hidden || command.Help == "" {
		t.Errorf("--help does not explain %s", name)
	}
	if command.DefaultCmd != nil {
		lines = append(lines, name+" means "+command.DefaultCmd.FullPath())
	}
	for i, argument := range command.Positional {
		lines = append(lines, fmt.Sprintf("%s argument %d: %s", name, i+1, argument.Summary()))
		if one, several := strings.CutSuffix(lines[len(lines)-1], " ..."); several {
			lines = append(lines, one)
		}
	}
	for _, flag := range command.Flags {
		line := name + " --" + flag.Name
		if flag.Hidden || flag.Help == "" || !flag.IsBool() && flag.PlaceHolder == "" {
			t.Errorf("--help does not explain %s", line)
		}
		if flag.Short != 0 {
			lines = append(lines, fmt.Sprintf("%s -%c", name, flag.Short))
		}
		for _, variable := range flag.Envs {
			lines = append(lines, line+" from $"+variable)
		}
		if !flag.IsBool() {
			line += " VALUE"
		}
		lines = append(lines, line)
	}
	for _, child := range command.Children {
		lines = append(lines, listCommand(t, child)...)
	}
	return lines
}

// listKeys returns a line for each value in a type's JSON: its path and its kind.
func listKeys(path string, of reflect.Type, note string) []string {
	if of.Kind() == reflect.Pointer {
		return listKeys(path, of.Elem(), cmp.Or(note, " or null"))
	}
	line := func(kind string) []string {
		if strings.HasSuffix(path, " ") {
			return []string{path + ". " + kind}
		}
		return []string{path + " " + kind + note}
	}
	switch kind := of.Kind(); {
	case kind == reflect.String, of.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return line("string")
	case kind == reflect.Bool:
		return line("boolean")
	case kind == reflect.Slice, kind == reflect.Array:
		return append(line("list"), listKeys(path+"[]", of.Elem(), "")...)
	case kind <= reflect.Float64:
		return line("number")
	}
	lines := line("object")
	for _, field := range reflect.VisibleFields(of) {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || field.Anonymous || key == "-" {
			continue
		}
		if options != "" {
			options = " or absent"
		}
		lines = append(lines, listKeys(path+"."+cmp.Or(key, field.Name), field.Type, options)...)
	}
	return lines
}

// This ties the types that are listed to what the commands really print.
func TestCommandsPrintTheKeysThatAreListed(t *testing.T) {
	atHome(t)
	runWanting(t, statusFine, strings.Fields(twoBots+"--frames 5")...) // for the backup
	for _, result := range results {
		var text string
		if result.name == "serve" {
			text, _ = runUntil(t.Context(), t, result.line+" --json", "{")
		} else {
			text, _ = runWanting(t, statusFine, strings.Fields(result.line+" --json")...)
		}
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%s printed %.80q: %v", result.line, text, err)
		}
		printed := map[string]string{}
		notePaths(printed, "", value)
		required := func(line string) bool { return strings.Count(line, ".") == 1 && !strings.HasSuffix(line, "absent") }
		for _, line := range listKeys("", result.of, "") {
			path, kinds, _ := strings.Cut(line, " ")
			if kind, ok := printed[path]; !strings.Contains(kinds, kind) || !ok && required(line) && !strings.HasSuffix(path, "[]") {
				t.Errorf("%s printed %q for %s", result.line, kind, line)
			}
			delete(printed, path)
		}
		if len(printed) > 0 {
			t.Errorf("%s also printed %v", result.line, printed)
		}
	}
}

// notePaths notes the kind at each path. A null anywhere in a list is what is noted.
func notePaths(paths map[string]string, path string, value any) {
	kind := "null"
	switch value := value.(type) {
	case bool:
		kind = "boolean"
	case float64:
		kind = "number"
	case string:
		kind = "string"
	case map[string]any:
		kind = "object"
		for key, inner := range value {
			notePaths(paths, path+"."+key, inner)
		}
	case []any:
		kind = "list"
		for _, inner := range value {
			notePaths(paths, path+"[]", inner)
		}
	}
	if paths[path] != "null" {
		paths[path] = kind
	}
}
