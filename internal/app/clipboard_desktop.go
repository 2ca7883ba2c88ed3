//go:build !js

package app

import system "github.com/atotto/clipboard"

func systemClipboard() clipboard { return clipboard{system.ReadAll, system.WriteAll} }
