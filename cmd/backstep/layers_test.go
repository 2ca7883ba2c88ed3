package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module     = "github.com/backstep-game/backstep/"
	ebitengine = "github.com/hajimehoshi/ebiten/v2"
)

// dependencies returns all that each of our packages imports, directly or not,
// apart from the standard library.
func dependencies(t *testing.T) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		paths := strings.Fields(line)
		all[paths[0]] = slices.DeleteFunc(paths[1:], func(path string) bool {
			root, _, _ := strings.Cut(path, "/")
			return !strings.Contains(root, ".")
		})
	}
	return all
}

func TestImportsPointOneWay(t *testing.T) {
	all := dependencies(t)
	for pkg, banned := range map[string][]string{
		"./rollback":                          {""}, // the standard library only, and the two packages below
		"./internal/inputbytes":               {""},
		"./internal/fields":                   {""},
		"./internal/recording":                {"./internal/game", "./rollback"},
		"./record":                            {"./internal/game", "./internal/online", "./netp2p", ebitengine},
		"./fixed":                             {"./"},
		"./internal/determinism":              {"./"},
		"./examples/twinstick/internal/rules": {"./internal", "./party", "./netp2p", ebitengine},
		"./fuzz":                              {"./internal/game/sim", "./netp2p", ebitengine},
		"./signaling":                         {"./internal/game/sim", "./rollback", "./netp2p", ebitengine},
		"./internal/online/rooms":             {"./internal/online/rooms/registry", "./internal/game", "./signaling", "./netp2p"},
		"./internal/online/rooms/registry":    {"./internal/game", "./signaling", "./netp2p"},
		"./netp2p":                            {"./internal/game/sim", "./rollback", ebitengine},
		"./party":                             {"./internal/game", "./internal/play", "./internal/app", ebitengine},
		"./sim":                               {"./rollback", "./replay", "./netp2p", "./signaling", ebitengine},
		"./replay":                            {"./rollback", "./netp2p", "./signaling", ebitengine},
		"./internal/game/sim":                 {"./internal/game/replay", "./internal/game/content"},
		"./render":                            {"./rollback", "./netp2p", "./signaling", "./internal/play/match", "./internal/app"},
		"./render/internal/figure":            {ebitengine},
		"./internal/draw/paint":               {"./internal/game", ebitengine},
		"./internal/draw/ui":                  {"./render", "./internal/game"},
		"./internal/game/bot":                 {"./rollback", "./internal/play/match", ebitengine},
		"./internal/play/match":               {"./internal/cli", "./internal/online", "./netp2p", ebitengine},
		"./internal/online/party":             {"./internal/game", "./internal/play", "./internal/background", "./internal/online/rooms", "./netp2p"},
		"./internal/online/runner":            {"./internal/game", "./internal/play"},
		"./internal/online/netplay":           {"./internal/app", "./internal/cli", ebitengine},
		"./internal/cli":                      {ebitengine},
	} {
		imports, ok := all[pkg]
		if !ok {
			t.Errorf("there is no package %s", pkg)
		}
		for _, path := range imports {
			// These are parts of rollback, which others need too.
			if (path == "./internal/inputbytes" || path == "./internal/fields") && (pkg == "./rollback" || slices.Contains(imports, "./rollback")) {
				continue
			}
			if slices.ContainsFunc(banned, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
				t.Errorf("%s must not depend on %s", pkg, path)
			}
		}
	}
}

// The party fuzzer can do anything to these, and replay it, only while they touch nothing.
func TestTheStateMachinesHaveNoIOClockOrGoroutine(t *testing.T) {
	banned := regexp.MustCompile(`^(os|io|net|http|sync|atomic|slog|log|context)\.|^time\.(Now|Since|Until|Sleep|After|Tick|New)|^rand\.(Int|Uint|N$|Text|Read)`)
	for _, pkg := range []string{"party", "protocol", "desync"} {
		files, _ := filepath.Glob("../../internal/online/" + pkg + "/*.go")
		if len(files) == 0 {
			t.Errorf("there is no package %s", pkg)
		}
		for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.GoStmt, *ast.ChanType:
					t.Errorf("%s has a goroutine or a channel", name)
				case *ast.SelectorExpr:
					if used := types.ExprString(node); banned.MatchString(used) {
						t.Errorf("%s uses %s", name, used)
					}
				}
			}
		}
	}
}

// A group of screens stands on the shell, and on those named here. Only package
// app knows them all.
func TestGroupsOfScreensKnowLittleOfEachOther(t *testing.T) {
	const app = "./internal/app/"
	uses := map[string][]string{
		"shell":        {},
		"settingsmenu": {"shell"},
		"fight":        {"shell", "settingsmenu"},
		"title":        {"shell", "settingsmenu", "fight"},
		"replays":      {"shell", "settingsmenu", "fight"},
		"selection":    {"shell", "settingsmenu", "fight"},
		"online":       {"shell", "settingsmenu", "fight", "selection"},
		"local":        {"shell", "settingsmenu", "fight", "selection"},
		"arena":        {"shell", "settingsmenu", "fight", "selection", "local"},
		"learn":        {"shell", "settingsmenu", "fight", "selection", "local"},
	}
	all := dependencies(t)
	for group, allowed := range uses {
		imports, ok := all[app+group]
		if !ok {
			t.Errorf("there is no package %s", app+group)
		}
		for other := range uses {
			if slices.Contains(imports, app+other) && !slices.Contains(allowed, other) {
				t.Errorf("%s must not depend on %s", app+group, app+other)
			}
		}
	}
}

// A browser cannot listen, so its players should not download a server.
func TestTheBrowserGameHasNoServerInIt(t *testing.T) {
	list := exec.Command("go", "list", "-deps", module+"cmd/backstep-wasm")
	list.Env = append(list.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"netp2p") {
		t.Fatalf("the browser game's packages do not include netp2p: %v", err)
	}
	for _, server := range []string{module + "signaling", module + "internal/online/rooms/registry", module + "internal/server/serve", "pion/turn"} {
		if strings.Contains(string(out), server) {
			t.Errorf("the browser game links %s", server)
		}
	}
}

// Everything else can be run and tested with no display.
func TestOnlyWhatDrawsOrReadsDevicesNeedsEbitengine(t *testing.T) {
	allowed := []string{
		"./cmd/", "./examples/draw", "./examples/twinstick", "./render", "./internal/draw/gameart", "./internal/app", "./internal/app/input", "./internal/draw/ui", "./internal/draw/qrcode", "./internal/app/menu",
		"./internal/app/console", "./internal/tools/screenshots",
	}
	for pkg, imports := range dependencies(t) {
		if slices.Contains(imports, ebitengine) && !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(pkg, prefix) }) {
			t.Errorf("%s depends on Ebitengine", pkg)
		}
	}
}
