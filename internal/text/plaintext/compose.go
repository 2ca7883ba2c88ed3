//go:build !js

package plaintext

import "golang.org/x/text/unicode/norm"

// compose joins each accent to its letter, which is Unicode's NFC.
func compose(text string) string { return norm.NFC.String(text) }
