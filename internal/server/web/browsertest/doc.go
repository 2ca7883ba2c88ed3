// Package browsertest plays bin/backstep in real browsers. Its tests are slow,
// so they have the build tag "browser": run them with "make browser".
package browsertest
