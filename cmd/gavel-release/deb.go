package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/goreleaser/nfpm/v2"
	"github.com/goreleaser/nfpm/v2/deb"
	contents "github.com/goreleaser/nfpm/v2/files"
)

const description = `judge for contests between game-playing programs
gavel runs bots that are written in any language, times their moves, and
writes each game to a replay that anyone can verify. It plays matches and
contests, and grades a class. With bubblewrap it confines each bot.`

func writeDeb(w io.Writer, version, arch string, files []file, date time.Time) error {
	info := &nfpm.Info{
		Name: "gavel", Version: version, Arch: arch, Section: "devel", Priority: "optional",
		Maintainer: "The gavel maintainers", Description: description, MTime: date, DisableGlobbing: true,
	}
	info.Recommends = []string{"bubblewrap (>= 0.8)"}
	// The example games need one or the other.
	info.Suggests = []string{"python3", "golang-go"}
	for _, f := range files {
		if strings.HasSuffix(f.installed, ".gz") {
			if err := compress(f.source); err != nil {
				return err
			}
			f.source += ".gz"
		}
		info.Contents = append(info.Contents, &contents.Content{Source: f.source, Destination: f.installed, FileInfo: &contents.ContentFileInfo{Mode: f.mode}})
	}
	return deb.Default.Package(nfpm.WithDefaults(info), w)
}

// compress writes path.gz beside a file.
func compress(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err = w.Write(data)
	return errors.Join(err, w.Close(), os.WriteFile(path+".gz", compressed.Bytes(), 0o644))
}
