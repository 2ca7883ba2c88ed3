//go:build cross

package main

import (
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Floats, byte order and the size of an int all differ among these. The golden
// files and the tests of package fixed hold checksums, so a processor that passes
// agrees with every other.
func TestTheGoldenFilesPlayOnEveryProcessor(t *testing.T) {
	for _, p := range []struct{ system, processor, runner, needs, from string }{
		{system: "linux", processor: "amd64"},
		{system: "linux", processor: "386"},
		{"linux", "arm64", "qemu-aarch64", "qemu-aarch64", "qemu-user"},
		{"linux", "s390x", "qemu-s390x", "qemu-s390x", "qemu-user"},
		{"js", "wasm", filepath.Join(build.Default.GOROOT, "lib/wasm/go_js_wasm_exec"), "node", "nodejs"},
	} {
		t.Run(p.processor, func(t *testing.T) {
			if p.system == "linux" && runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
				t.Skip("this test needs Linux on amd64")
			}
			if _, err := exec.LookPath(p.needs); p.needs != "" && err != nil {
				t.Skipf("this test needs %s (Debian's %s)", p.needs, p.from)
			}
			test := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-exec="+p.runner, module+"internal/testkit/golden", module+"fixed")
			test.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.system, "GOARCH="+p.processor)
			if out, err := test.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
