// Package folderhash hashes a folder, so that it has one hash on every system.
//
// The hash covers each file's name, its content, and whether it is a program.
// Windows has no run bits, so a file's first bytes say that. The first release
// went by the run bit, which nearly always says the same; where it does not, the
// hashes that it stored are still recognised.
package folderhash

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// A File is what the hash knows of a file or a link.
type File struct {
	// Name is its path in the folder, with slashes.
	Name string
	// Link is a link's target, with slashes. A link has no other fields.
	Link string
	// SHA256 is that of the content.
	SHA256          string
	Program, RunBit bool
}

// Read reads the ordinary file or the link at path, which has that name in its folder.
func Read(path, name string, info fs.FileInfo) (File, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		return File{Name: filepath.ToSlash(name), Link: filepath.ToSlash(target)}, err
	}
	file, err := ReadContent(path)
	file.Name, file.RunBit = filepath.ToSlash(name), paths.HasRunBit(path, info)
	return file, err
}

// ReadContent returns a File with only what follows from the content at path.
func ReadContent(path string) (File, error) {
	in, err := os.Open(path)
	if err != nil {
		return File{}, fmt.Errorf("cannot read %s: %w", path, text.Cause(err))
	}
	defer in.Close()
	var head bytes.Buffer
	sum := sha256.New()
	if _, err = io.Copy(io.MultiWriter(sum, &head), io.LimitReader(in, 4)); err == nil {
		_, err = io.Copy(sum, in)
	}
	return File{SHA256: hex.EncodeToString(sum.Sum(nil)), Program: paths.StartsAsProgram(head.Bytes())}, err
}

// Sum returns the hash of a folder's files, and of the words that say what plays
// there. If the first release would have given them the hash known, it is that.
func Sum(words []string, files []File, known string) string {
	// This is the order in which a walk of the folder meets them.
	files = slices.SortedStableFunc(slices.Values(files), func(a, b File) int {
		return slices.Compare(strings.Split(a.Name, "/"), strings.Split(b.Name, "/"))
	})
	if known != "" && sum(words, files, func(f File) bool { return f.RunBit }) == known {
		return known
	}
	return sum(words, files, func(f File) bool { return f.Program })
}

func sum(words []string, files []File, runs func(File) bool) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "folder %q\n", words)
	for _, f := range files {
		kind, content := "644", f.SHA256
		if f.Link != "" {
			kind, content = "link", f.Link
		} else if runs(f) {
			kind = "755"
		}
		fmt.Fprintf(sum, "%q %s %q\n", f.Name, kind, content)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
