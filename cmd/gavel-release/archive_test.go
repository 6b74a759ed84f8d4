package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// .ci/packages tries the other formats whole, but builds nothing for Windows.
func TestAZipHasTheReleasesDateAndNotTheFiles(t *testing.T) {
	source, date := filepath.Join(t.TempDir(), "built"), time.Date(2020, 1, 2, 3, 4, 6, 0, time.UTC)
	if err := os.WriteFile(source, []byte("MZ"), 0o600); err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	if err := writeZip(&data, "gavel_1", []file{{source: source, name: "gavel.exe", mode: 0o755}}, date); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	content, err := fs.ReadFile(archive, "gavel_1/gavel.exe")
	if f := archive.File[0]; err != nil || string(content) != "MZ" || !f.Modified.Equal(date) || f.Mode() != 0o755 {
		t.Errorf("%q, %v, %+v", content, err, f.FileHeader)
	}
}
