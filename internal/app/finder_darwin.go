package app

import (
	"os"
	"slices"

	"github.com/ebitengine/purego/objc"
)

// filesFromTheSystem has those that the Finder asks for. It asks the application's
// delegate, which is Ebitengine's and has yet to be made, so the method goes on its base class.
func filesFromTheSystem() <-chan string {
	files := make(chan string, 1)
	open := func(_ objc.ID, _ objc.SEL, _, name objc.ID) bool {
		path := objc.Send[string](name, objc.RegisterName("UTF8String"))
		if slices.Contains(os.Args, path) {
			return true // Cocoa takes any argument for a file.
		}
		select {
		case files <- path:
			return true
		default:
			return false
		}
	}
	objc.GetClass("NSObject").AddMethod(objc.RegisterName("application:openFile:"), objc.NewIMP(open), "B@:@@")
	return files
}
