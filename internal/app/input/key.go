package input

import (
	"fmt"
	"strings"
)

// Key is a key, named by its place on a US keyboard, as browsers name them.
type Key uint8

// The keys. Each right-hand modifier follows its left-hand one.
const (
	KeyA Key = iota
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	KeyDigit0
	KeyDigit1
	KeyDigit2
	KeyDigit3
	KeyDigit4
	KeyDigit5
	KeyDigit6
	KeyDigit7
	KeyDigit8
	KeyDigit9
	KeyNumpad0
	KeyNumpad1
	KeyNumpad2
	KeyNumpad3
	KeyNumpad4
	KeyNumpad5
	KeyNumpad6
	KeyNumpad7
	KeyNumpad8
	KeyNumpad9
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeyArrowUp
	KeyArrowDown
	KeyArrowLeft
	KeyArrowRight
	KeyEnter
	KeyEscape
	KeySpace
	KeyTab
	KeyBackspace
	KeyDelete
	KeyInsert
	KeyHome
	KeyEnd
	KeyPageUp
	KeyPageDown
	KeyBackquote
	KeyMinus
	KeyEqual
	KeyBracketLeft
	KeyBracketRight
	KeyBackslash
	KeyIntlBackslash
	KeySemicolon
	KeyQuote
	KeyComma
	KeyPeriod
	KeySlash
	KeyNumpadAdd
	KeyNumpadSubtract
	KeyNumpadMultiply
	KeyNumpadDivide
	KeyNumpadDecimal
	KeyNumpadEqual
	KeyNumpadEnter
	KeyCapsLock
	KeyContextMenu
	KeyShiftLeft
	KeyShiftRight
	KeyControlLeft
	KeyControlRight
	KeyAltLeft
	KeyAltRight
	KeyMetaLeft
	KeyMetaRight

	// KeyCount is the number of keys.
	KeyCount
)

var keyNames = strings.Fields(`
	A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6
	Digit7 Digit8 Digit9 Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
	F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 ArrowUp ArrowDown ArrowLeft ArrowRight Enter Escape Space Tab
	Backspace Delete Insert Home End PageUp PageDown Backquote Minus Equal BracketLeft BracketRight
	Backslash IntlBackslash Semicolon Quote Comma Period Slash NumpadAdd NumpadSubtract NumpadMultiply
	NumpadDivide NumpadDecimal NumpadEqual NumpadEnter CapsLock ContextMenu ShiftLeft ShiftRight
	ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight`)

// Keys is a set of keys.
type Keys [KeyCount]bool

// String returns the name used in the settings file.
func (k Key) String() string { return keyNames[k] }

// MarshalText implements encoding.TextMarshaler.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It ignores letter case, and
// also takes what is printed on the key, such as "7" or ",", and "Up" for "ArrowUp".
func (k *Key) UnmarshalText(text []byte) error {
	for key := range KeyCount {
		for _, name := range []string{key.String(), key.Cap(""), strings.TrimPrefix(key.String(), "Arrow")} {
			if strings.EqualFold(name, string(text)) {
				*k = key
				return nil
			}
		}
	}
	return fmt.Errorf(`%.40q is not a key such as "J", "Space", "ArrowUp", "Comma" or "Numpad1"`, text)
}

var keyCaps = map[Key]string{
	KeyComma: ",", KeyPeriod: ".", KeySlash: "/", KeySemicolon: ";", KeyQuote: "'",
	KeyBracketLeft: "[", KeyBracketRight: "]", KeyBackslash: `\`, KeyBackquote: "`",
	KeyMinus: "-", KeyEqual: "=",
	KeyArrowUp: "↑", KeyArrowDown: "↓", KeyArrowLeft: "←", KeyArrowRight: "→",
}

// Cap returns what is printed on the key. typed is what it types in the player's
// own keyboard layout, if that is known.
func (k Key) Cap(typed string) string {
	if name, ok := strings.CutPrefix(k.String(), "Numpad"); ok {
		return "Num " + name
	}
	if name := strings.TrimSpace(typed); name != "" {
		return strings.ToUpper(name)
	}
	if name, ok := keyCaps[k]; ok {
		return name
	}
	return strings.TrimPrefix(k.String(), "Digit")
}
