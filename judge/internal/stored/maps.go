// Package stored makes stored settings whole again. Settings name their game's
// folder and their fixed maps by hash, and a contest's folder, an arena's data
// and a worker's cache each keep those in their own way.
package stored

import (
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/maps"
)

// LoadMaps fills in the fixed maps of s, and checks their hashes. It calls read
// once for each hash, with a position in s.Maps whose SHA256 is safe in a path.
func LoadMaps(s *judge.Settings, read func(at int) ([]byte, error)) error {
	g, err := s.FindGame()
	if err != nil {
		return err
	}
	loaded := map[string]maps.Map{}
	for i := range s.Maps {
		source := &s.Maps[i]
		if source.Generator != "" {
			continue
		}
		if !IsHash(source.SHA256) {
			return fmt.Errorf("map %s has neither a generator nor a valid sha256", source.Name)
		}
		if source.Map = loaded[source.SHA256]; source.Map != nil {
			continue
		}
		data, err := read(i)
		if err == nil {
			source.Map, err = g.Maps().Parse(data)
		}
		if err != nil {
			return fmt.Errorf("the stored map %s: %w", source.Name, err)
		}
		if maps.Hash(source.Map) != source.SHA256 {
			return fmt.Errorf("the stored map %s has been altered: its content does not have the hash %s", source.Name, source.SHA256)
		}
		loaded[source.SHA256] = source.Map
	}
	return nil
}

// IsHash reports whether s is a SHA-256 in lower-case hexadecimal.
func IsHash(s string) bool { return len(s) == 64 && strings.Trim(s, "0123456789abcdef") == "" }
