package api

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"
)

var (
	parameterName = regexp.MustCompile(`(\(|, )[a-z_]\w* `)
	loneResult    = regexp.MustCompile(`\) \(([^(),]+)\)`)
)

// unnamed drops the names of parameters and results, since changing one breaks nothing.
func unnamed(line string) string {
	line = strings.ReplaceAll(line, "chan ", "chan\t") // the one type that reads like a name
	line = loneResult.ReplaceAllString(parameterName.ReplaceAllString(line, "$1"), ") $1")
	return strings.ReplaceAll(line, "\t", " ")
}

// features describes what a package exports, so that any change that can break a
// program changes a line, and any other only adds lines.
func features(pkg *types.Package) (lines []string) {
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		return strings.TrimPrefix(other.Path(), module)
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		line := types.ObjectString(object, qualify)
		switch object := object.(type) {
		case *types.Const:
			if !strings.HasSuffix(name, "Version") { // Those are there to grow.
				line += " = " + object.Val().ExactString()
			}
		case *types.TypeName:
			// An interface stays one line, since a new method breaks its implementations.
			if record, ok := object.Type().Underlying().(*types.Struct); ok {
				line, _, _ = strings.Cut(line, " struct{")
				line += " struct"
				lines = append(lines, fields(name, record, qualify)...)
			}
			if !types.IsInterface(object.Type()) {
				lines = append(lines, methods(object, qualify)...)
			}
		}
		lines = append(lines, line)
	}
	for i := range lines {
		lines[i] = unnamed(lines[i])
	}
	return lines
}

var typeParameter = regexp.MustCompile(`(\[|, )(\w+) (\w+\.)?Input\]`)

// widened returns a line with the constraint Input replaced by comparable, which
// takes every type that Input does, so the change breaks no program.
func widened(line string) string { return typeParameter.ReplaceAllString(line, "$1$2 comparable]") }

func fields(owner string, record *types.Struct, qualify types.Qualifier) (lines []string) {
	for i := range record.NumFields() {
		field := record.Field(i)
		if field.Exported() {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("field %s.%s %s %s", owner, field.Name(), types.TypeString(field.Type(), qualify), record.Tag(i))))
		} else if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			lines = append(lines, fields(owner, inner, qualify)...)
		}
	}
	// With no field to see, a struct is a handle that is only used through pointers.
	if len(lines) > 0 && types.Comparable(record) {
		lines = append(lines, "type "+owner+" is comparable")
	}
	return lines
}

// methods includes those promoted from embedded fields. One with a value receiver
// has a second line, since moving it to a pointer is a break and the reverse is not.
func methods(object *types.TypeName, qualify types.Qualifier) (lines []string) {
	onValue := types.NewMethodSet(object.Type())
	for selection := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		method := selection.Obj()
		if !method.Exported() {
			continue
		}
		name := "method " + object.Name() + "." + method.Name()
		lines = append(lines, name+strings.TrimPrefix(types.TypeString(selection.Type(), qualify), "func"))
		if onValue.Lookup(method.Pkg(), method.Name()) != nil {
			lines = append(lines, name+" is on the value")
		}
	}
	return lines
}
