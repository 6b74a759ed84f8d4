// Package course finds the files that make up a student's class for the
// Voronoi course, and lays them out beside our framework for the compiler.
// It starts no process.
package course

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
)

// Game is the game that the course plays.
const Game = "voronoi"

// maxFile is the most bytes in one source or class file.
const maxFile = 8 << 20

const (
	sourceExtension = ".java"
	classExtension  = ".class"
)

// ErrNoPlayer says that a folder has nothing to do with the course.
var ErrNoPlayer = errors.New("the folder holds no class that extends VoronoiPlayerAlgorithm or VoronoiGraphPlayerAlgorithm")

// A Player is a class and the files that it needs.
type Player struct {
	Class string
	// Files starts with the class's own.
	Files []*File
}

// A File is a source or class file.
type File struct {
	Name string
	// Data is the file as it is on the disk.
	Data []byte
	outline
}

// IsJava reports whether path names a source or class file.
func IsJava(path string) bool { return isSource(path) || extension(path) == classExtension }

func isSource(path string) bool { return extension(path) == sourceExtension }

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// Open reads the class in a file, and the helpers beside it that it refers to,
// directly or not. A student's own copy of a framework class is left out. If
// path is a project's folder, the file is the one named in chosen, or else Find's.
func Open(path string, chosen []string) (*Player, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return load(path, "")
	}
	if len(chosen) == 1 && slices.Contains(javaFiles(path), chosen[0]) {
		return load(filepath.Join(path, chosen[0]), path)
	}
	name, err := Find(path)
	if err != nil {
		return nil, err
	}
	return load(filepath.Join(path, name), path)
}

// load reads a player, which may be in the folder of a project.
func load(path, project string) (*Player, error) {
	if !IsJava(path) {
		return nil, errors.New("a course class must be a .java or .class file")
	}
	own, err := read(path)
	switch {
	case err != nil:
		return nil, err
	case own.pkg != "" && !isSource(path):
		return nil, errors.New("the class was compiled in a package, and the course's framework is in none: give its .java file")
	case len(own.types) == 0:
		return nil, errors.New("the file declares no class")
	}
	d := openFolder(filepath.Dir(path))
	d.widen(project, own)
	class, _ := d.playerIn(own)
	if isFramework(class) {
		return nil, fmt.Errorf("%s is part of the course's framework: give a player's class", class)
	}
	files, err := d.closure(own)
	return &Player{Class: class, Files: files}, err
}

// IsPlayer reports whether a file holds a class that can play.
func IsPlayer(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !IsJava(path) {
		return false
	}
	f, err := read(path)
	return err == nil && openFolder(filepath.Dir(path)).isPlayer(f)
}

// IsHelper reports whether a Java file can be read, and holds no player. One
// that cannot may be a damaged entry, which must not be passed over in silence.
func IsHelper(path string) bool {
	f, err := read(path)
	return err == nil && len(f.types) > 0 && !openFolder(filepath.Dir(path)).isPlayer(f)
}

// HasSource reports whether path is a class file with its source beside it.
func HasSource(path string) bool {
	_, err := os.Stat(stem(path) + sourceExtension)
	return !isSource(path) && err == nil
}

func read(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB for a Java file", maxFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", text.Cause(err))
	}
	f := &File{Name: filepath.Base(path), Data: data}
	if isSource(path) {
		f.outline = scanSource(string(text.Decode(data)))
	} else {
		f.outline, err = scanClass(data)
	}
	return f, err
}

// A folder holds Java files, which it reads when they are first wanted.
type folder struct {
	dir string
	// names leaves out links, which could bring any file on the machine into
	// the compiler's messages.
	names []string
	files map[string]*File
	// elsewhere holds the paths of the names that are in a project's other folders.
	elsewhere map[string]string
	// loose lets a class in no package be used from another folder.
	loose bool
	// tucked maps a class to the helper that declares it under another file name.
	tucked map[string]*File
}

func openFolder(dir string) *folder {
	d := &folder{dir: dir, files: map[string]*File{}}
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed has no helpers.
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && IsJava(name) && !isFramework(stem(name)) {
			d.names = append(d.names, name)
		}
	}
	return d
}

func (d *folder) file(name string) (*File, error) {
	if d.files[name] == nil {
		f, err := read(cmp.Or(d.elsewhere[name], filepath.Join(d.dir, name)))
		if err != nil {
			return nil, fmt.Errorf("its helper %s: %w", name, err)
		}
		d.files[name] = f
	}
	return d.files[name], nil
}

// fileOf returns the file named after a class that user refers to, or nil. It
// prefers the form that user is in, since the other may be out of date.
func (d *folder) fileOf(class string, user *File) (*File, error) {
	for _, form := range []string{extension(user.Name), sourceExtension, classExtension} {
		if _, found := slices.BinarySearch(d.names, class+form); found {
			return d.file(class + form)
		}
	}
	return nil, nil
}

// tuckedAway returns the source that declares a class beside its own, or nil.
// Players are not searched: in a contest's folder they are other people's.
func (d *folder) tuckedAway(class string) *File {
	if d.tucked == nil {
		d.tucked = map[string]*File{}
		for _, name := range slices.Backward(d.names) {
			if d.elsewhere[name] != "" {
				continue
			}
			if f, err := d.file(name); err == nil && isSource(name) && !d.isPlayer(f) {
				for _, t := range f.types {
					d.tucked[t.name] = f
				}
			}
		}
	}
	return d.tucked[class]
}

// closure returns own and, in order of name, the files that it needs.
func (d *folder) closure(own *File) ([]*File, error) {
	files, declared := []*File{}, map[string]bool{}
	add := func(f *File) {
		files = append(files, f)
		for _, t := range f.types {
			declared[t.name] = true
		}
	}
	add(own)
	for i := 0; i < len(files); i++ {
		for _, class := range slices.Sorted(maps.Keys(files[i].mentions)) {
			if declared[class] || isFramework(class) {
				continue
			}
			helper, err := d.fileOf(class, files[i])
			if err != nil {
				return nil, err
			}
			if helper == nil || !d.reaches(files[i], helper) {
				helper = d.tuckedAway(class)
			}
			if helper != nil && d.reaches(files[i], helper) && !slices.ContainsFunc(files, func(f *File) bool { return f.Name == helper.Name }) {
				add(helper)
			}
		}
	}
	slices.SortFunc(files[1:], func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

func (d *folder) isPlayer(f *File) bool {
	_, found := d.playerIn(f)
	return found
}

// playerIn returns the class in a file that can play. If none can, it returns
// the likeliest, so that the compiler's step can say what it lacks.
func (d *folder) playerIn(f *File) (class string, found bool) {
	best := -1
	for _, t := range f.types {
		rank := 0
		if t.public || t.name == stem(f.Name) {
			rank = 1
		}
		if !t.abstract && !isFramework(t.name) && !strings.Contains(t.name, "$") && d.extendsBase(t, f) {
			rank += 2
		}
		if rank > best {
			class, best = t.name, rank
		}
	}
	return class, best >= 2
}

func (d *folder) extendsBase(t declaration, f *File) bool {
	// The bound ends a cycle.
	for range 32 {
		parent := t.extends
		if parent == "VoronoiPlayerAlgorithm" || parent == "VoronoiGraphPlayerAlgorithm" {
			return true
		}
		isParent := func(t declaration) bool { return t.name == parent }
		if !slices.ContainsFunc(f.types, isParent) {
			if f, _ = d.fileOf(parent, f); f == nil {
				return false
			}
		}
		at := slices.IndexFunc(f.types, isParent)
		if at < 0 {
			return false
		}
		t = f.types[at]
	}
	return false
}
