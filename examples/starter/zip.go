package starter

import (
	"archive/zip"
	"bytes"
	"time"

	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/judge/referee"
)

// Offered returns the languages of a game's kits: all of its own or, for a
// built-in game, those that this machine can run.
func Offered(info *referee.Info) (languages []string) {
	for _, kit := range info.Kits {
		languages = append(languages, kit.Name)
	}
	for _, kit := range All() {
		if _, err := programs.Find(kit.Needs); err == nil && info.Stored() == nil {
			languages = append(languages, kit.Language)
		}
	}
	return languages
}

// Zip returns the files that gavel init writes for a game and a language, as a zip.
func Zip(game string, info *referee.Info, language string) ([]byte, error) {
	var files []file
	var err error
	if info.Stored() != nil {
		files, _, err = ownKit(game, info, language)
	} else {
		files, err = Kit{Language: language}.files(game)
	}
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(f.mode)
		out, err := archive.CreateHeader(header)
		if err == nil {
			_, err = out.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return data.Bytes(), err
}
