package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheCacheIsPrivateAndPruned(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", filepath.Join(home, "missing"))
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("TMPDIR", home)
	dir, err := Dir("built")
	if err != nil || filepath.Dir(dir) != home {
		t.Fatalf("without a home, the cache is %s, %v", dir, err)
	}
	used, unused := filepath.Join(dir, "used"), filepath.Join(dir, "unused")
	for _, entry := range []string{used, unused} {
		if err := errors.Join(os.Mkdir(entry, 0o755), os.Chtimes(entry, time.Time{}, time.Now().Add(-2*keptFor))); err != nil {
			t.Fatal(err)
		}
	}
	Touch(used)
	if _, err := Entry(dir, "broken", func(string) error { return os.ErrInvalid }); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("a failure to fill an entry gives %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); len(left) != 1 || left[0] != used {
		t.Errorf("the cache holds %v, and not just what was used", left)
	}
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := Dir("built"); err == nil {
		t.Error("a cache that anyone can write to is used")
	}
}
