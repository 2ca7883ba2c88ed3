package audio

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A process opens its device only once, so each try is a child with this set.
const childMark = "BACKSTEP_TEST_OPENS_SOUND"

func TestMain(m *testing.M) {
	if os.Getenv(childMark) == "" {
		os.Exit(m.Run())
	}
	mixer := Open()
	<-mixer.device.done
	fmt.Println(mixer.Err())
}

func TestSilenceIsExplainedInOneLine(t *testing.T) {
	// Empty files stand for a set-up with no cards, and for a library that will not load.
	folder := t.TempDir()
	for _, name := range []string{"alsa.conf", "libasound.so", "libasound.so.2"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for setting, want := range map[string]string{
		"ALSA_CONFIG_PATH=" + filepath.Join(folder, "alsa.conf"): "ALSA",
		"LD_LIBRARY_PATH=" + folder:                              "apt install libasound2",
	} {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env = append(os.Environ(), childMark+"=1", "PULSE_SERVER=unix:"+filepath.Join(folder, "none"), setting)
		said, err := child.CombinedOutput()
		if err != nil || strings.Count(string(said), "\n") != 1 || !strings.Contains(string(said), want) {
			t.Errorf("with %s: %v, and it said\n%s", setting, err, said)
		}
	}
}
