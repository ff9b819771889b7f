package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

func (f file) mode() fs.FileMode {
	if f.program {
		return 0o755
	}
	return 0o644
}

// packages returns the archive of the binary and others, and for Linux a .deb too.
func (b build) packages(others []file) ([]file, error) {
	name := fmt.Sprintf("nacre_%s_%s_%s", b.version, b.system, b.architecture)
	files := append([]file{{"nacre", b.binary, true}}, others...)
	if b.system == "windows" {
		files[0].name += ".exe"
		content, err := b.zip(name+"/", files)
		return []file{{name: name + ".zip", content: content}}, err
	}
	content, err := b.tar(name+"/", files)
	packages := []file{{name: name + ".tar.gz", content: content}}
	if err == nil && b.system == "linux" {
		content, err = b.deb(files)
		name = fmt.Sprintf("nacre_%s_%s.deb", b.version, b.architecture)
		packages = append(packages, file{name: name, content: content})
	}
	return packages, err
}

func (b build) zip(folder string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + f.name, Method: zip.Deflate, Modified: b.time}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// tar lists each folder before its files, as dpkg needs.
func (b build) tar(folder string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	listed := map[string]bool{}
	var err error
	for _, f := range files {
		name := folder + f.name
		for at, letter := range name {
			if parent := name[:at+1]; letter == '/' && !listed[parent] {
				listed[parent] = true
				header := &tar.Header{Typeflag: tar.TypeDir, Name: parent, Mode: 0o755, ModTime: b.time}
				err = errors.Join(err, archive.WriteHeader(header))
			}
		}
		header := &tar.Header{Name: name, Mode: int64(f.mode()), Size: int64(len(f.content)), ModTime: b.time}
		err = errors.Join(err, archive.WriteHeader(header))
		_, writeErr := archive.Write(f.content)
		err = errors.Join(err, writeErr)
	}
	err = errors.Join(err, archive.Close())
	return gzipped(packed.Bytes()), err
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data) // nothing can fail in memory
	_ = writer.Close()
	return packed.Bytes()
}

var debianPlaces = map[string]string{
	"nacre":                  "bin/nacre",
	manPageName:              "share/man/man1/nacre.1.gz",
	"LICENSE":                "share/doc/nacre/copyright",
	"completions/nacre.bash": "share/bash-completion/completions/nacre",
	"completions/_nacre":     "share/zsh/vendor-completions/_nacre",
	"completions/nacre.fish": "share/fish/vendor_completions.d/nacre.fish",
}

const debianControl = `Package: nacre
Version: %s
Architecture: %s
Maintainer: The nacre authors
Installed-Size: %d
Recommends: ca-certificates
Suggests: poppler-utils
Section: utils
Priority: optional
Description: language model in the terminal
 It chats, turns a task into a command and repairs what fails in your shell.
 It shows what a command will do, masks secrets, and can undo the command.
`

func (b build) deb(files []file) ([]byte, error) {
	var placed []file
	size := 0
	for _, f := range files {
		place, special := debianPlaces[f.name]
		if !special {
			place = "share/doc/nacre/" + f.name
		}
		f.name = place
		if path.Ext(place) == ".gz" {
			f.content = gzipped(f.content)
		}
		placed = append(placed, f)
		size += len(f.content)
	}
	// Debian sorts a pre-release before its release only after a tilde.
	version := strings.ReplaceAll(b.version, "-", "~")
	fields := fmt.Appendf(nil, debianControl, version, b.architecture, size>>10)
	control, controlErr := b.tar("./", []file{{name: "control", content: fields}})
	data, dataErr := b.tar("./usr/", placed)
	archive := []byte("!<arch>\n")
	members := []file{
		{name: "debian-binary", content: []byte("2.0\n")},
		{name: "control.tar.gz", content: control},
		{name: "data.tar.gz", content: data},
	}
	for _, member := range members {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8o%-10d`\n%s",
			member.name, b.time.Unix(), 0, 0, 0o100644, len(member.content), member.content)
		if len(archive)%2 == 1 {
			archive = append(archive, '\n')
		}
	}
	return archive, errors.Join(controlErr, dataErr)
}
