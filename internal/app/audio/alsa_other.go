//go:build !linux

package audio

func hushALSA() error { return nil }
