package determinism

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const (
	prefix = "//determinism:"
	check  = prefix + "check"
	excuse = prefix + "ok"
)

// directives is what a package's comments ask for.
type directives struct {
	checksPackage bool
	excused       map[line]bool
	files         *token.FileSet
}

type line struct {
	file   *token.File
	number int
}

func readDirectives(pass *analysis.Pass, files []*ast.File) directives {
	d := directives{excused: map[line]bool{}, files: pass.Fset}
	for _, file := range files {
		d.checksPackage = d.checksPackage || has(file.Doc, check)
		for _, group := range file.Comments {
			for _, comment := range group.List {
				switch name, reason, _ := strings.Cut(comment.Text, " "); {
				case !strings.HasPrefix(name, prefix):
				case name == check && !canCheck(file, group):
					pass.Reportf(comment.Pos(), "%s does nothing here: put it just above a function or the package clause", check)
				case name == check:
				case name != excuse:
					pass.Reportf(comment.Pos(), "there is no directive %s: there are %s and %s", name, check, excuse)
				case strings.TrimSpace(reason) == "":
					pass.Reportf(comment.Pos(), "%s needs a reason after it", excuse)
				case standsAlone(pass, comment):
					below := d.lineOf(group.End())
					d.excused[line{below.file, below.number + 1}] = true
				default:
					d.excused[d.lineOf(comment.Pos())] = true
				}
			}
		}
	}
	return d
}

func (d directives) excuses(pos token.Pos) bool { return d.excused[d.lineOf(pos)] }

func (d directives) lineOf(pos token.Pos) line {
	file := d.files.File(pos)
	return line{file, file.PositionFor(pos, false).Line}
}

func has(doc *ast.CommentGroup, directive string) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(comment *ast.Comment) bool {
		name, _, _ := strings.Cut(comment.Text, " ")
		return name == directive
	})
}

func canCheck(file *ast.File, group *ast.CommentGroup) bool {
	return group == file.Doc || slices.ContainsFunc(file.Decls, func(declaration ast.Decl) bool {
		function, ok := declaration.(*ast.FuncDecl)
		return ok && function.Doc == group
	})
}

// standsAlone reports whether no code comes before the comment on its line.
func standsAlone(pass *analysis.Pass, comment *ast.Comment) bool {
	at := pass.Fset.PositionFor(comment.Pos(), false)
	source, err := pass.ReadFile(at.Filename)
	return err == nil && len(bytes.TrimSpace(source[at.Offset-at.Column+1:at.Offset])) == 0
}
