package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// runWithoutConsole runs a game that was double-clicked, whose errors nobody could
// read. It plays in a second process, so that even a crash can be shown in a
// message box. Nobody may be there to close one for a server or a headless match.
func runWithoutConsole(args []string) (status int, ran bool) {
	if stderrIsRead() || slices.Contains(args, "serve") || slices.Contains(args, "--headless") {
		return 0, false
	}
	self, err := os.Executable()
	if err != nil {
		return 0, false
	}
	var stderr strings.Builder
	game := exec.Command(self, args...)
	game.Stderr, game.SysProcAttr = &stderr, &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	if game.Start() != nil {
		return 0, false
	}
	failed := game.Wait() != nil
	if reason := fatalError(stderr.String()); failed && reason != "" {
		text := windows.StringToUTF16Ptr(strings.ReplaceAll(reason, "\x00", ""))
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Backstep stopped"), windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
	}
	return game.ProcessState.ExitCode(), true
}

// stderrIsRead reports whether we were handed a standard error, or share a console
// that will outlast us. One that Windows made for us alone has been closed by
// Ebitengine, or closes as we exit.
func stderrIsRead() bool {
	var startup windows.StartupInfo
	_ = windows.GetStartupInfo(&startup) // It cannot fail.
	kind, _ := windows.GetFileType(windows.Stderr)
	if startup.Flags&windows.STARTF_USESTDHANDLES != 0 || kind == windows.FILE_TYPE_PIPE || kind == windows.FILE_TYPE_DISK {
		return true
	}
	var processes [2]uint32
	list := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleProcessList")
	sharing, _, _ := list.Call(uintptr(unsafe.Pointer(&processes)), uintptr(len(processes)))
	return sharing > 1
}
