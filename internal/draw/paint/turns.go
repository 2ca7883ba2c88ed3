//go:build !js

package paint

// giveWay has nothing to do where painting has a thread to itself.
func giveWay(int) {}
