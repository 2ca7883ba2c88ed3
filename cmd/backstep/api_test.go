package main

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const apiFile = "../../docs/api.txt"

var addAPI = flag.Bool("add-api", false, "add the names that are newly exported to docs/api.txt")

// The listing has a line for each thing that another program can use. A line
// may be added, but never changed or taken out: that would break such a program.
func TestTheExportedAPIOnlyGrows(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	promised, current := slices.Collect(strings.Lines(string(text))), exportedAPI(t)
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if *addAPI && !t.Failed() {
		if err := os.WriteFile(apiFile, []byte(strings.Join(current, "")), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range current {
		if !slices.Contains(promised, line) {
			t.Errorf("not listed; if it is meant to last, run go test ./cmd/backstep -add-api: %s", line)
		}
	}
}

func exportedAPI(t *testing.T) (lines []string) {
	out, err := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}}\t{{.Name}}\t{{.Export}}", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSuffix(row, "\n"), "\t")
		if fields[1] == "main" || strings.Contains(fields[0], "/internal/") {
			continue
		}
		compiled := func(string) (io.ReadCloser, error) { return os.Open(fields[2]) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", compiled).Import(fields[0])
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, feature := range features(pkg.Scope().Lookup(name)) {
				lines = append(lines, strings.TrimPrefix(fields[0], module)+": "+feature+"\n")
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// features describes an exported name. An interface is one feature, since a new
// method breaks its implementations; a struct's fields and methods are one each.
func features(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	short := func(pkg *types.Package) string {
		if pkg == object.Pkg() {
			return ""
		}
		return pkg.Name()
	}
	line := types.ObjectString(object, short)
	if constant, ok := object.(*types.Const); ok {
		// Counts and versions are there to grow.
		if name := object.Name(); !strings.HasSuffix(name, "Count") && !strings.HasSuffix(name, "Version") {
			line += " = " + constant.Val().ExactString()
		}
	}
	named, ok := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !ok {
		return []string{line}
	}
	var members []string
	if record, ok := named.Underlying().(*types.Struct); ok {
		line, _, _ = strings.Cut(line, "{")
		for field := range record.Fields() {
			if field.Exported() {
				members = append(members, fmt.Sprintf("field %s.%s %s", object.Name(), field.Name(), types.TypeString(field.Type(), short)))
			}
		}
	}
	for method := range named.Methods() {
		if method.Exported() {
			members = append(members, types.ObjectString(method, short))
		}
	}
	return append(members, line)
}
