package folderhash

import (
	"os"
	"path/filepath"
	"testing"
)

// The first release gave these hashes to the folder of sample: with the run bit on
// bot alone, and on Zebra too.
const (
	usual     = "15e5c5945bcadef57e2ddfc916ef6010540440d7fbf16c8e03862ba7a0838793"
	withZebra = "86776e6584c997887229a405509af2821a67b7611bc0afbdf76f6f21dd68a9a5"
)

func sample(t *testing.T, mode os.FileMode) (files []File) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"bot": "#!/bin/sh\n", "data/a.txt": "a", "data.txt": "b", "Zebra": "c", "é.txt": "d\r\n"} {
		name = filepath.FromSlash(name)
		path := filepath.Join(dir, name)
		_ = os.Mkdir(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
		info, _ := os.Lstat(path)
		file, err := Read(path, name, info)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func TestAFolderHasOneHashOnEverySystem(t *testing.T) {
	for _, mode := range []os.FileMode{0o644, 0o755} {
		if got := Sum(nil, sample(t, mode), ""); got != usual {
			t.Errorf("with the mode %o the hash is %s", mode, got)
		}
	}
}

func TestAHashOfTheFirstReleaseIsRecognised(t *testing.T) {
	files := sample(t, 0o644)
	if Sum(nil, files, withZebra) != usual {
		t.Error("it is recognised without its run bits")
	}
	for i, f := range files {
		files[i].RunBit = f.Name == "bot" || f.Name == "Zebra"
	}
	if got := Sum(nil, files, withZebra); got != withZebra {
		t.Errorf("the hash is %s", got)
	}
	if Sum(nil, files[1:], withZebra) == withZebra {
		t.Error("it is recognised without one of its files")
	}
}
