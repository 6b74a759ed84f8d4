package starter_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/examples/starter"
)

// A folder with a go.mod would be left out of the binary, and of what "go install" downloads.
func TestEveryFileOfEveryExampleGameIsWritten(t *testing.T) {
	descriptions, _ := filepath.Glob("../games/*/game.toml")
	if len(descriptions) != len(starter.Examples()) {
		t.Fatalf("the folders are %v, and the list is %v", descriptions, starter.Examples())
	}
	for _, example := range starter.Examples() {
		written, err := example.Write(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		err = fs.WalkDir(os.DirFS("../games/"+example.Name), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(name, "__pycache__") && !slices.Contains(written, strings.TrimSuffix(name, ".txt")) {
				t.Errorf("%s is written without %s", example.Name, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
