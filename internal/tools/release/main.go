// Release writes the packages of "make dist": an archive for each system, with
// the game, its manual and the licences, and a list of their checksums. Run it
// from the root of the repository, after the browser game has been built.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const out = "dist"

func main() {
	log.SetFlags(0)
	flag.Parse()
	var sums bytes.Buffer
	for _, platform := range flag.Args() {
		system, processor, _ := strings.Cut(platform, "/")
		name, archive, err := pack(system, processor)
		if err == nil {
			err = write(filepath.Join(out, name), archive)
		}
		if err != nil {
			log.Fatalf("packing for %s: %v", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%s: %.1f MB", filepath.Join(out, name), float64(len(archive))/1e6)
	}
	if err := write(filepath.Join(out, "SHA256SUMS"), sums.Bytes()); err != nil {
		log.Fatal(err)
	}
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}

// pack builds the game for one platform, and returns its archive and that file's name.
func pack(system, processor string) (name string, archive []byte, err error) {
	staging, err := os.MkdirTemp("", "backstep-dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	name = "backstep-" + system + "-" + processor
	if err := stage(filepath.Join(staging, name), system, processor); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		name, err = name+".zip", zipAll(&packed, os.DirFS(staging))
	} else {
		name, err = name+".tar.gz", tarAll(&packed, os.DirFS(staging))
	}
	return name, packed.Bytes(), err
}

// stage fills a folder with what a player unpacks.
func stage(folder, system, processor string) error {
	// With a folder for its output, go build names the program as the system does.
	if _, err := goTool(system, processor, "build", "-trimpath", "-buildvcs=auto", "-tags=page", "-ldflags=-s -w", "-o", folder+"/", "./cmd/backstep"); err != nil {
		return err
	}
	if dress := dressers[system]; dress != nil {
		if err := dress(folder); err != nil {
			return err
		}
	}
	notices, err := thirdPartyLicences(system, processor)
	if err != nil {
		return err
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err := errors.Join(err, write(filepath.Join(folder, name), text)); err != nil {
			return err
		}
	}
	return errors.Join(
		write(filepath.Join(folder, "THIRD-PARTY-LICENSES.txt"), notices),
		os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")),
	)
}

func goTool(system, processor string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(output), nil
}

func zipAll(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func tarAll(w io.Writer, files fs.FS) error {
	packer := gzip.NewWriter(w)
	archive := tar.NewWriter(packer)
	return errors.Join(archive.AddFS(files), archive.Close(), packer.Close())
}
