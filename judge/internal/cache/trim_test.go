package cache

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTrimRemovesWhatHasBeenIdleLongest(t *testing.T) {
	dir := t.TempDir()
	for key, hours := range map[string]time.Duration{"referee": 9, "older": 5, "old": 3, "playing": 0} {
		entry, err := Entry(dir, key, func(dir string) error { return os.WriteFile(filepath.Join(dir, "bot"), make([]byte, 100), 0o755) })
		if key == "referee" {
			err = errors.Join(err, Spare(dir, filepath.Join(entry, "bot")), Spare(dir, "/elsewhere"))
		}
		if err := errors.Join(err, os.Chtimes(entry, time.Time{}, time.Now().Add(-hours*time.Hour))); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		limit int64
		left  string
	}{{400, "old older playing referee"}, {399, "old playing referee"}, {0, "playing referee"}} {
		Trim(dir, step.limit)
		paths, _ := filepath.Glob(filepath.Join(dir, "*"))
		if left := strings.ReplaceAll(strings.Join(paths, " "), dir+"/", ""); left != step.left {
			t.Errorf("within %d bytes the cache keeps %q, not %q", step.limit, left, step.left)
		}
	}
}
