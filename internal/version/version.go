// Package version has the number of this release. docs/releases.md says what each brought.
package version

// Number is shown by --version, on the title screen and in each system's package.
const Number = "0.2.0"
