// Package api holds the promise that a program written against one release builds
// against every later one. It has only tests, which read the compiled packages.
package api

import (
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module  = "github.com/backstep-game/backstep/"
	listing = "../../../docs/api.txt"
)

var add = flag.Bool("add", false, "add the names that are newly exported to docs/api.txt")

// The listing has a line for each thing that another program can rely on. A line
// may be added, but never changed or taken out: that would break such a program.
func TestTheExportedAPIOnlyGrows(t *testing.T) {
	text, err := os.ReadFile(listing)
	if err != nil {
		t.Fatal(err)
	}
	promised, current := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), exported(t)
	for _, line := range broken(promised, current) {
		t.Errorf("gone or changed: %s", line)
	}
	for _, line := range current {
		if strings.Contains(line, "internal/") {
			t.Errorf("names a type that other programs cannot: %s", line)
		}
	}
	if *add && !t.Failed() {
		if err := os.WriteFile(listing, []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(append(promised, current...)))), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range missing(current, promised) {
		t.Errorf("not listed; if it is meant to last, run go test ./internal/testkit/api -add: %s", line)
	}
}

// broken returns the promised lines that the current ones do not keep.
func broken(promised, current []string) []string {
	return slices.DeleteFunc(missing(promised, current), func(line string) bool { return slices.Contains(current, widened(line)) })
}

func missing(lines, from []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(from, line) })
}

func exported(t *testing.T) (lines []string) {
	out, err := exec.Command("go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for path := range strings.FieldsSeq(string(out)) {
		if strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, feature := range features(pkg) {
			lines = append(lines, strings.TrimPrefix(path, module)+": "+feature)
		}
	}
	slices.Sort(lines)
	return lines
}

func TestWhatCountsAsABreak(t *testing.T) {
	read := func(source string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "p.go", "package p;"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return features(pkg)
	}
	for _, c := range []struct {
		before, after string
		breaks        bool
	}{
		{"func F(a int) {}", "func F(b int) {}; func G() {}", false},
		{"var F func(a int) (n int)", "var F func(b int) int", false},
		{"type T struct{ A int }", "type T struct{ A, B, c int }; func (T) M() {}", false},
		{"type T struct{ A []int }", "type T struct{ A, B []int }", false},
		{"type I interface{ M(a int) }", "type I interface{ M(b int) }", false},
		{"const Version = 1", "const Version = 2", false},
		{"type T int; func (*T) M() {}", "type T int; func (T) M() {}", false},
		{"type Input interface{ ~uint8 }; func F[S any, I Input]() {}", "type Input interface{ ~uint8 }; func F[S any, I comparable]() {}", false},

		{"type Input interface{ ~uint8 }; func F[I comparable]() {}", "type Input interface{ ~uint8 }; func F[I Input]() {}", true},
		{"func F() {}", "", true},
		{"func F(int) {}", "func F(int, ...int) {}", true},
		{"func F([]int) {}", "func F(...int) {}", true},
		{"func F[T any](T) {}", "func F[T comparable](T) {}", true},
		{"var F func(int)", "var F func(chan int)", true},
		{"const C = 1", "const C = 2", true},
		{"var V int", "var V uint", true},
		{"type T uint8", "type T uint16", true},
		{"type T struct{ A int }", "type T struct{ A int64 }", true},
		{"type T struct{ A int }", "type T struct{ A int; b []int }", true},
		{"type T struct{ A int `json:\"a\"` }", "type T struct{ A int `json:\"b\"` }", true},
		{"type T[S any] struct{}", "type T[S, I any] struct{}", true},
		{"type I interface{ M() }", "type I interface{ M(); N() }", true},
		{"type I interface{ ~int | ~uint }", "type I interface{ ~int }", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},
		{"type t int; func (t) M() {}; type T struct{ t }", "type t int; type T struct{ t }", true},
		{"type t struct{ A int }; type T struct{ t }", "type t struct{}; type T struct{ t }", true},
	} {
		if gone := broken(read(c.before), read(c.after)); (len(gone) > 0) != c.breaks {
			t.Errorf("from %q to %q, gone: %q", c.before, c.after, gone)
		}
	}
}
