package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A program writes only to tmpfs folders, which end with its sandbox. One that
// stands in for a folder of its own starts as a copy, which the warden makes:
// bubblewrap 0.8 has no overlays, and many systems deny them to ordinary users.

// The limits on that copy. What does not fit stays read-only.
const (
	maxCopyBytes = 16 << 20
	// entryBytes is what each file or folder adds to its size, so that no more
	// than about a thousand are copied.
	entryBytes = 16 << 10
	// maxUncopied bounds the mounts for what stays read-only, which are slow.
	maxUncopied = 32
	// maxPathBytes keeps well within what the kernel takes.
	maxPathBytes = 2048
)

// A writableFolder is a tmpfs in the view.
type writableFolder struct {
	path string
	size int64
	// copied is set if it starts as a copy of the real folder, in which the
	// paths in uncopied are shown read-only.
	copied   bool
	uncopied []string
}

// originalOf is where the warden finds what to copy into the i-th writable folder.
func originalOf(i int) string { return "/.gavel/original/" + strconv.Itoa(i) }

// planWritable lets a program write in its own folders, beside its own files,
// and in the folder dir where it starts.
func (v *view) planWritable(spec *Spec, dir string) {
	var own, beside []string
	for _, path := range spec.Files {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			own = append(own, path)
		} else {
			beside = append(beside, filepath.Dir(path))
		}
	}
	if spec.Workspace != "" {
		v.writable = append(v.writable, writableFolder{path: spec.Workspace, size: spec.Memory, copied: true})
	}
	slices.Sort(own)
	for _, path := range own {
		room, uncopied := int64(maxCopyBytes), []string(nil)
		inAnother := slices.ContainsFunc(v.entries, func(e entry) bool { return e.path != path && within(path, e.path) })
		if !inAnother && v.canReplace(path) && planCopy(path, &room, &uncopied) {
			v.writable = append(v.writable, writableFolder{path, maxCopyBytes - room + scratchSize, true, uncopied})
		}
	}
	for _, path := range append(beside, dir) {
		if v.canReplace(path) && !v.covers(path) {
			v.writable = append(v.writable, writableFolder{path: path, size: scratchSize})
		}
	}
	slices.SortFunc(v.writable, func(a, b writableFolder) int { return cmp.Compare(a.path, b.path) })
}

// canReplace reports whether a tmpfs may take the place of a folder.
func (v *view) canReplace(dir string) bool {
	return dir != "/" && dir != scratch && !isSystem(dir) &&
		!slices.ContainsFunc([]string{"/proc", "/dev", filepath.Dir(wardenPath)}, func(special string) bool { return within(dir, special) }) &&
		!slices.ContainsFunc(v.writable, func(w writableFolder) bool { return w.path == dir || w.copied && within(dir, w.path) })
}

// planCopy takes room for as much of a folder as fits, the smallest first, and
// adds the rest to uncopied. If the rest is too many, it changes nothing and
// reports false.
func planCopy(dir string, room *int64, uncopied *[]string) bool {
	entries, err := os.ReadDir(dir)
	if err != nil || len(dir) > maxPathBytes || int64(len(entries)-maxUncopied)*entryBytes > *room {
		return false
	}
	sizes := make(map[string]int64, len(entries))
	for _, e := range entries {
		sizes[e.Name()] = copySize(dir, e, *room)
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(sizes[a.Name()], sizes[b.Name()]) })
	left, rest := *room, slices.Clone(*uncopied)
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		switch size := sizes[e.Name()]; {
		// Mounting a link would show what it points to.
		case size <= left || !e.IsDir() && !e.Type().IsRegular():
			left -= size
		case e.IsDir() && left > entryBytes && planCopy(path, &left, &rest):
			left -= entryBytes
		default:
			rest = append(rest, path)
		}
		if len(rest) > maxUncopied {
			return false
		}
	}
	*room, *uncopied = left, rest
	return true
}

// copySize returns the room that an entry of dir needs, or more than limit.
func copySize(dir string, e os.DirEntry, limit int64) int64 {
	if info, err := e.Info(); err == nil && info.Mode().IsRegular() {
		return entryBytes + min(info.Size(), maxCopyBytes)
	} else if !e.IsDir() {
		return entryBytes
	}
	dir = filepath.Join(dir, e.Name())
	entries, err := os.ReadDir(dir)
	if err != nil || len(dir) > maxPathBytes {
		return limit + 1
	}
	size := int64(entryBytes)
	for i := 0; i < len(entries) && size <= limit; i++ {
		size += copySize(dir, entries[i], limit-size)
	}
	return size
}
