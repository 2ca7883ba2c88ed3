package main

import (
	"bytes"
	_ "embed"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackmordaunt/icns/v3"
	"github.com/tc-hib/winres"
	resource "github.com/tc-hib/winres/version"

	"github.com/backstep-game/backstep/internal/draw/icon"
	"github.com/backstep-game/backstep/internal/version"
)

// dressers give a folder that has the program all else that its system expects.
var dressers = map[string]func(folder string) error{"linux": dressLinux, "darwin": dressMac, "windows": dressWindows}

var (
	//go:embed files/Info.plist
	plist string
	//go:embed files/add-to-desktop.sh
	addToDesktop []byte
)

func dressLinux(folder string) error {
	var picture bytes.Buffer
	if err := png.Encode(&picture, icon.Draw(256)); err != nil {
		return err
	}
	return errors.Join(
		write(filepath.Join(folder, "backstep.png"), picture.Bytes()),
		os.WriteFile(filepath.Join(folder, "add-to-desktop.sh"), addToDesktop, 0o755),
	)
}

// dressMac moves the program into a bundle, and leaves a link for the terminal.
func dressMac(folder string) error {
	const contents, program = "Backstep.app/Contents", "Backstep.app/Contents/MacOS/backstep"
	var picture bytes.Buffer
	if err := icns.Encode(&picture, icon.Draw(1024)); err != nil {
		return err
	}
	return errors.Join(
		write(filepath.Join(folder, contents, "Info.plist"), []byte(strings.ReplaceAll(plist, "VERSION", version.Number))),
		write(filepath.Join(folder, contents, "Resources/backstep.icns"), picture.Bytes()),
		os.Mkdir(filepath.Join(folder, filepath.Dir(program)), 0o755),
		os.Rename(filepath.Join(folder, "backstep"), filepath.Join(folder, program)),
		os.Symlink(program, filepath.Join(folder, "backstep")),
	)
}

func dressWindows(folder string) error {
	picture, err := winres.NewIconFromResizedImage(icon.Draw(256), nil)
	if err != nil {
		return err
	}
	var resources winres.ResourceSet
	var info resource.Info
	info.SetFileVersion(version.Number)
	info.SetProductVersion(version.Number)
	err = errors.Join(
		resources.SetIcon(winres.ID(1), picture),
		info.Set(resource.LangNeutral, resource.ProductName, "Backstep"),
		info.Set(resource.LangNeutral, resource.FileDescription, "Backstep"), // which is its name under "Open with"
		info.Set(resource.LangNeutral, resource.OriginalFilename, "backstep.exe"),
	)
	if err != nil {
		return err
	}
	resources.SetVersionInfo(info)
	path := filepath.Join(folder, "backstep.exe")
	bare, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var dressed bytes.Buffer
	if err := resources.WriteToEXE(&dressed, bytes.NewReader(bare)); err != nil {
		return err
	}
	return os.WriteFile(path, dressed.Bytes(), 0o755)
}
