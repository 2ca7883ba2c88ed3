package audio

import (
	"errors"

	"github.com/ebitengine/purego"
)

// hushALSA stops libasound from printing a complaint of its own for each device
// that it cannot open. Its error is for when there is no libasound, which matters
// only if no sound server answers either.
func hushALSA() error {
	library, err := purego.Dlopen("libasound.so.2", purego.RTLD_LAZY)
	if err != nil {
		return errors.New("there is no PulseAudio or PipeWire server, and no ALSA library (on Debian: apt install libasound2)")
	}
	// The handler is a C function that does nothing of note, so that no thread of
	// libasound's ever calls into Go.
	set, _ := purego.Dlsym(library, "snd_lib_error_set_handler")
	idle, _ := purego.Dlsym(library, "snd_asoundlib_version")
	if set != 0 && idle != 0 {
		purego.SyscallN(set, idle)
	}
	return nil
}
