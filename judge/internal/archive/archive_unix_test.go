//go:build unix

package archive

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/badinput"
)

func TestAFolderComesBackButNothingOutsideIt(t *testing.T) {
	dir := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o755))
	for name, mode := range map[string]fs.FileMode{"bot": 0o700, "data": 0o600, ".git/HEAD": 0o644} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), mode))
	}
	must(t, os.Symlink("data", filepath.Join(dir, "alias")))
	var out bytes.Buffer
	must(t, Zip(&out, dir))
	files, err := unpack(t, out.Bytes())
	if want := map[string]fs.FileMode{"bot": 0o755, "data": 0o644, "alias": 0o644}; err != nil || !cmp.Equal(files, want) {
		t.Errorf("it gives %v, %v", files, err)
	}
	outside := filepath.Join(t.TempDir(), "private")
	must(t, os.WriteFile(outside, nil, 0o600))
	must(t, os.Symlink(outside, filepath.Join(dir, "stray")))
	if err := Zip(&out, dir); !badinput.Is(err) || !strings.Contains(err.Error(), "stray") {
		t.Errorf("with a link that leads outside: %v", err)
	}
}
