package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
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
