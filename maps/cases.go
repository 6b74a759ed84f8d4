package maps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// maxLineCases is the most cases that one file may give, at one a line.
const maxLineCases = 10_000

// Cases returns the Kind of a game with its own referee. Its maps mean nothing
// to gavel: a .json file gives its value, and any other its text as a string.
// With byLine, each line of such a file that is not blank is a map. The maps in
// folder are the default. If folder is "", the default is a single map, null.
func Cases(game, folder string, byLine bool) *Kind {
	return &Kind{Game: game, Default: folder, cases: true, byLine: byLine}
}

// An opaque map is compact JSON.
type opaque []byte

func (o opaque) JSON() []byte { return o }

func (o opaque) Summary() string { return text.Count(len(o), "byte") }

func parseOpaque(root strictjson.Value) (Map, error) {
	var compact bytes.Buffer
	err := json.Compact(&compact, root)
	return opaque(compact.Bytes()), err
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// readText returns the cases in a file that is not JSON.
func (k *Kind) readText(path, name string) ([]Source, error) {
	data, err := text.ReadFile(path, MaxFileBytes)
	if err == nil && bytes.IndexByte(data, 0) >= 0 {
		err = errors.New("it is not text")
	}
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	content := strings.ReplaceAll(string(data), "\r\n", "\n")
	if !k.byLine {
		return []Source{fixed(name, quoted(content))}, nil
	}
	var sources []Source
	for i, line := range strings.Split(content, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if len(sources) == maxLineCases {
			return nil, fmt.Errorf("map %s: it has more than the limit of %s lines", path, text.Number(maxLineCases))
		}
		sources = append(sources, fixed(fmt.Sprintf("%s:%d", name, i+1), quoted(line)))
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("map %s: the file is empty", path)
	}
	return sources, nil
}

func quoted(s string) Map {
	data, _ := json.Marshal(s) // A string always encodes.
	return opaque(data)
}
