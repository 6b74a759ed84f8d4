package judge_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
)

func TestParseMemory(t *testing.T) {
	for size, want := range map[string]int64{
		"512M": 512 << 20, "2GiB": 2 << 30, " 1.5 gb ": 3 << 29, "65536k": 64 << 20, "16777216": 16 << 20, "1T": 1 << 40,
	} {
		if got, err := judge.ParseMemory(size); got != want || err != nil {
			t.Errorf("%q: got %d, %v; want %d", size, got, err, want)
		}
	}
	for size, want := range map[string]string{
		"512": "with a unit", "0": "from 16 MiB", "2T": "to 1024 GiB",
		"": "such as", "-1G": "such as", "1e9": "such as", "G": "such as", "1.2.3G": "such as", "1iB": "such as", "NaN": "such as",
	} {
		if _, err := judge.ParseMemory(size); err == nil {
			t.Errorf("%q was taken", size)
		} else {
			wantIn(t, "the error", err.Error(), want)
		}
	}
}

func FuzzParseMemory(f *testing.F) {
	f.Add("1.5 GiB")
	f.Fuzz(func(t *testing.T, size string) {
		if bytes, err := judge.ParseMemory(size); err == nil && (bytes < 16<<20 || bytes > 1<<40) {
			t.Errorf("%q gives %d", size, bytes)
		}
	})
}

func TestCheckHiddenKnowsWhatEveryBotSees(t *testing.T) {
	testenv.Linux(t)
	dir := t.TempDir()
	if err := os.Symlink("/usr/lib", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	for path, hidden := range map[string]bool{dir + "/new/data": true, "/usr/src/arena": true, "/usr/share/new/data": false, dir + "/link/data": false} {
		if err := judge.CheckHidden(path); (err == nil) != hidden {
			t.Errorf("%s: %v", path, err)
		}
	}
}
