package archive

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/badinput"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const content = "#!/bin/sh\n"

// zipOf makes a zip of files that all hold content. alter may falsify their headers.
func zipOf(t testing.TB, alter func(*zip.FileHeader), names ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range names {
		size := uint64(len(content))
		header := &zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(content)), CompressedSize64: size, UncompressedSize64: size}
		if alter != nil {
			alter(header)
		}
		file, err := w.CreateRaw(header)
		must(t, err)
		_, err = file.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

// unpack returns the mode of each file that it made, and fails if one is outside its folder.
func unpack(t testing.TB, data []byte) (map[string]fs.FileMode, error) {
	around := t.TempDir()
	dir := filepath.Join(around, "a", "bot")
	must(t, os.MkdirAll(dir, 0o755))
	a, err := Open(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		_, err = a.Unpack(dir)
	}
	files, size := map[string]fs.FileMode{}, int64(0)
	must(t, filepath.Walk(around, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			name, inside := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(dir)+"/")
			if size += info.Size(); !inside || !info.Mode().IsRegular() || size > MaxBytes {
				t.Errorf("it made %s, of mode %v, which brings it to %d bytes", path, info.Mode(), size)
			}
			files[name] = info.Mode()
		}
		return err
	}))
	if err != nil && !badinput.Is(err) {
		t.Errorf("a zip's fault is taken for the judge's, and would be retried for ever: %v", err)
	}
	return files, err
}

func TestZipsAsArchiversMakeThem(t *testing.T) {
	program := fs.FileMode(0o755)
	if runtime.GOOS == "windows" {
		program = 0o666
	}
	for _, names := range [][]string{
		{"bot", "lib/é"},
		{"./bot", "./lib//é"},
		{"mine/bot", "mine/lib/é", "mine/.DS_Store", "__MACOSX/mine/._bot", "mine/.git/HEAD", "mine/gavel-out/game.jsonl"},
		{`work\mine\bot`, "work\\mine\\lib\\\x82"},
	} {
		files, err := unpack(t, zipOf(t, nil, names...))
		if want := map[string]fs.FileMode{"bot": program, "lib/é": program}; err != nil || !cmp.Equal(files, want) {
			t.Errorf("%q gives %v, %v", names, files, err)
		}
	}
}

func TestBadZipsAreRefused(t *testing.T) {
	var many []string
	for i := range 200_000 {
		many = append(many, fmt.Sprint(i))
	}
	for _, c := range []struct {
		want string
		data []byte
	}{
		{"leads outside", zipOf(t, nil, "bot", "../out")},
		{"leads outside", zipOf(t, nil, "bot", `a\..\..\out`)},
		{"leads outside", zipOf(t, nil, "bot", filepath.Join(t.TempDir(), "out"))},
		{"leads outside", zipOf(t, nil, `C:\bot`)},
		{"control character", zipOf(t, nil, "a\x00b")},
		{"longer than", zipOf(t, nil, strings.Repeat("x", 256))},
		{"twice", zipOf(t, nil, "bot", "./bot")},
		{"twice", zipOf(t, nil, "bot", "lib", "lib/a")},
		{"twice", zipOf(t, nil, "bot", "lib/a", "lib")},
		{"no file", zipOf(t, nil, ".DS_Store")},
		{"limit of 10,000", zipOf(t, nil, many[:maxFiles+1]...)},
		{"limit of 10,000", zipOf(t, nil, many...)},
		{"a link", zipOf(t, func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink | 0o777) }, "bot")},
		{"password", zipOf(t, func(h *zip.FileHeader) { h.Flags |= 1 }, "bot")},
		{"Deflate", zipOf(t, func(h *zip.FileHeader) { h.Method = 14 }, "bot")},
		{"limit of 128 MiB", zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = MaxBytes/2 + 1 }, "a", "b")},
		{"limit of 128 MiB", zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 63 }, "a", "b")},
		{"damaged", zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 2 }, "bot")},
		{"damaged", zipOf(t, func(h *zip.FileHeader) { h.CRC32++ }, "bot")},
		{"damaged", zipOf(t, nil, "bot")[:40]},
	} {
		if _, err := unpack(t, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, and should hold %q", err, c.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(zipOf(f, nil, "mine/bot", "mine/lib/a", `mine\b`))
	f.Add(zipOf(f, func(h *zip.FileHeader) { h.Method = zip.Deflate }, "bot", "../x"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if files, err := unpack(t, data); err == nil && len(files) == 0 {
			t.Error("it was accepted, and made no file")
		}
	})
}
