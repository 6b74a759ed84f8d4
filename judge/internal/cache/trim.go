package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// inUseFor is how long after its last use an entry may still be playing a game.
	inUseFor = time.Hour
	// sparedFile marks an entry that Trim leaves alone.
	sparedFile = "spared"
)

var (
	sizesMu sync.Mutex
	// sizes holds the bytes of each entry that has been measured. An entry never changes.
	sizes = map[string]int64{}
)

// Trim removes the entries of dir that have gone unused the longest, until the
// rest take at most limit bytes. It leaves those that are spared or may be in use.
func Trim(dir string, limit int64) {
	sizesMu.Lock()
	defer sizesMu.Unlock()
	entries, _ := os.ReadDir(dir) // A cache that cannot be listed fails its next user, with the cause.
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), stagePrefix) })
	var total int64
	for _, entry := range entries {
		total += sizeOf(filepath.Join(dir, entry.Name()))
	}
	if total <= limit {
		return
	}
	var idle []fs.FileInfo
	for _, entry := range entries {
		_, unmarked := os.Stat(filepath.Join(dir, entry.Name(), sparedFile))
		if info, err := entry.Info(); err == nil && unmarked != nil && time.Since(info.ModTime()) > inUseFor {
			idle = append(idle, info)
		}
	}
	slices.SortFunc(idle, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for i := 0; i < len(idle) && total > limit; i++ {
		entry := filepath.Join(dir, idle[i].Name())
		// Moved first, so that nobody finds half of it. Pruning removes what is left of a stage.
		if aside := filepath.Join(dir, stagePrefix+idle[i].Name()); os.Rename(entry, aside) == nil {
			Remove(aside)
			total -= sizes[entry]
			delete(sizes, entry)
		}
	}
}

func sizeOf(entry string) int64 {
	size, known := sizes[entry]
	if !known {
		_ = filepath.WalkDir(entry, func(_ string, file fs.DirEntry, err error) error {
			if err != nil {
				return nil //nolint:nilerr // What cannot be read counts as nothing.
			}
			if info, err := file.Info(); err == nil && info.Mode().IsRegular() {
				size += info.Size()
			}
			return nil
		})
		sizes[entry] = size
	}
	return size
}

// Spare keeps Trim from the entry of dir that holds path, if one does. It is for
// a program that is started again and again without a Touch.
func Spare(dir, path string) error {
	inside, found := strings.CutPrefix(path, dir+string(filepath.Separator))
	if !found {
		return nil
	}
	key, _, _ := strings.Cut(inside, string(filepath.Separator))
	return os.WriteFile(filepath.Join(dir, key, sparedFile), nil, 0o644)
}
