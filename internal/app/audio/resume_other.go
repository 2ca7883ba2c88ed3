//go:build !js

package audio

import "github.com/ebitengine/oto/v3"

// resumeAfterInterruptions is needed only in a browser.
func resumeAfterInterruptions(*oto.Context) {}
