package failure

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"testing"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

func TestEveryCauseIsWorded(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "failure.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	causes := 0
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || fmt.Sprint(spec.Type) != "Cause" {
			continue
		}
		causes++
		name, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
		if f := New(Cause(name), "", "it failed"); f.Title() == "" || f.Advice() == "" && len(f.Actions()) == 0 {
			t.Errorf("%s has no title, or nothing to do about it", name)
		}
	}
	if causes != len(wordings) {
		t.Errorf("%d causes, and %d wordings", causes, len(wordings))
	}
}

func TestAnErrorOfTwoKindsGetsTheCloserCause(t *testing.T) {
	for err, want := range map[error]Cause{
		errors.Join(neterror.ErrNoRoom, neterror.ErrHostGone): HostGone,
		errors.Join(neterror.ErrLeft, neterror.ErrHostGone):   HostGone,
		neterror.ErrServerStopping:                            ServerStopping,
		neterror.ErrUnreachable:                               Unreachable,
		fmt.Errorf("then: %w", New(Stalled, "", "it hung")):   Stalled,
		errors.New("something new"):                           Other,
	} {
		if got := Of(err); got.Cause != want {
			t.Errorf("%q is %s, want %s", err, got.Cause, want)
		}
	}
}
