package bot

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// copySlack is how far apart the times of files that were copied together may be.
const copySlack = 2 * time.Second

// newestSource returns the last changed file in dir that needs a compiler, or nil.
func newestSource(dir string) (newest fs.FileInfo) {
	entries, _ := os.ReadDir(dir) // It only adds a hint.
	for _, e := range entries {
		if e.IsDir() || !handin.NeedsCompiler(e.Name()) {
			continue
		}
		if info, err := e.Info(); err == nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest = info
		}
	}
	return newest
}

// staleBuild returns a warning if a folder bot was edited after it was built,
// since a match would then measure the old version. Otherwise it returns "".
func (b *Bot) staleBuild() string {
	if b.Kind != Folder || b.Dialect != "" || len(b.Args) > 0 {
		return ""
	}
	start, err := b.starter()
	if extension := filepath.Ext(start); err != nil || extension != "" && extension != ".exe" && extension != ".jar" {
		return ""
	}
	built, err := os.Stat(start)
	source := newestSource(b.Path)
	if err != nil || source == nil || source.ModTime().Sub(built.ModTime()) <= copySlack {
		return ""
	}
	if r, err := b.reading(); err != nil || r.Main != built.Name() {
		return ""
	}
	return fmt.Sprintf("warning: in %s, %s is newer than %s, which is what plays: build it again, or delete %[3]s so that gavel builds the source",
		text.Shell(b.Path), text.Shell(source.Name()), built.Name())
}
