//go:build !js

package canvas

// giveWay has nothing to do where painting has a thread to itself.
func giveWay(int) {}

// Hurry matters only in a browser.
func Hurry(bool) {}
