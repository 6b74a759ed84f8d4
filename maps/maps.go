// Package maps loads, checks and generates the maps that games are played on.
package maps

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// The limits on a map.
const (
	MaxFileBytes = 64 << 20
	MaxEdges     = 1_000_000
)

// A Map is a checked map of some game. It never changes.
type Map interface {
	// JSON is the map as bots get it, on one line. Files that describe the
	// same map in the same order have the same JSON.
	JSON() []byte
	// Summary gives the map's size, as in "100 vertices, 495 edges".
	Summary() string
}

// A Kind is one game's sort of map.
type Kind struct {
	// Game names the game.
	Game string
	// Key is the member of a file by which this kind is recognised.
	Key string
	// Default is the spec played when none is given.
	Default    string
	Generators []Generator
	// Embedded holds the built-in maps as NAME.json. It may be nil.
	Embedded fs.FS

	parse func(strictjson.Value) (Map, error)
	// cases and byLine are as Cases describes them.
	cases, byLine bool
}

// A WrongKindError says that a file lacks the member that marks its Kind, or
// that a spec is neither a path nor one of its Kind's names.
type WrongKindError struct {
	want *Kind
	// keys are the file's members.
	keys []string
	// spec is nil if there is a file.
	spec *string
}

func (e *WrongKindError) Error() string {
	if e.spec != nil {
		names := e.want.EmbeddedNames()
		for _, g := range e.want.Generators {
			names = append(names, g.Name)
		}
		return fmt.Sprintf("no such file or folder, and the maps built in for %s are %s", e.want.Game, text.List(names, "and"))
	}
	return fmt.Sprintf("it has no %q, so it is not a %s map", e.want.Key, e.want.Game)
}

// Fits reports whether the file or the spec looks like a map of another kind.
func (e *WrongKindError) Fits(other *Kind) bool {
	return slices.Contains(e.keys, other.Key) || e.spec != nil && other.Has(*e.spec)
}

// Parse reads and checks a map.
func (k *Kind) Parse(data []byte) (Map, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the file is empty")
	}
	root, err := strictjson.Parse(data)
	if err != nil {
		return nil, err
	}
	if k.cases {
		return parseOpaque(root)
	}
	if !root.IsObject() {
		return nil, fmt.Errorf("a map is a JSON object, and this is %s", root.Kind())
	}
	if root.Get(k.Key) == nil {
		wrong := &WrongKindError{want: k}
		for key := range root.Members() {
			wrong.keys = append(wrong.keys, string(key))
		}
		return nil, wrong
	}
	return k.parse(root)
}

// ReadFile reads and checks a map file. Its error names the file.
func (k *Kind) ReadFile(path string) (Map, error) {
	data, err := text.ReadFile(path, MaxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	m, err := k.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return m, nil
}

// EmbeddedNames lists the built-in maps.
func (k *Kind) EmbeddedNames() []string {
	if k.Embedded == nil {
		return nil
	}
	names, _ := fs.Glob(k.Embedded, "*.json") // The pattern is well formed.
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".json")
	}
	return names
}

// Has reports whether spec names a generator or a built-in map.
func (k *Kind) Has(spec string) bool {
	name, _, _ := strings.Cut(spec, ":")
	return k.generator(name) != nil || slices.Contains(k.EmbeddedNames(), spec)
}

// A Source is one entry in a list of maps: a fixed map, or a generator that
// draws a new one each time.
type Source struct {
	Name string `json:"name"`
	// Generator is a generator's spec with every parameter spelled out.
	Generator string `json:"generator,omitempty"`
	// SHA256 is the hash of a fixed map's JSON.
	SHA256 string `json:"sha256,omitempty"`
	// Map is the fixed map. Whoever stores a Source stores its JSON beside it.
	Map Map `json:"-"`
}

// fixed returns the Source that always gives m.
func fixed(name string, m Map) Source { return Source{Name: name, SHA256: Hash(m), Map: m} }

// Hash returns the SHA-256 of m's JSON, in hexadecimal.
func Hash(m Map) string {
	sum := sha256.Sum256(m.JSON())
	return hex.EncodeToString(sum[:])
}

// Draw returns the map that source gives for seed.
func (k *Kind) Draw(source Source, seed int64) (Map, error) {
	if source.Map != nil {
		return source.Map, nil
	}
	generator, values, err := k.parseGenerator(source.Generator)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", source.Name, err)
	}
	m, err := generator.draw(values, newDice(seed))
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", source.Name, err)
	}
	return m, nil
}

// Resolve turns a spec into sources. A spec is a generator with parameters
// ("grid:rows=4,cols=4"), a built-in map's name, a file, or a folder of .json
// files. A name wins over a path: write ./grid for a file called grid.
// A relative path starts from dir.
func (k *Kind) Resolve(spec, dir string) ([]Source, error) {
	if name, _, _ := strings.Cut(spec, ":"); k.generator(name) != nil {
		generator, values, err := k.parseGenerator(spec)
		if err != nil {
			return nil, fmt.Errorf("map %s: %w", spec, err)
		}
		return []Source{{Name: spec, Generator: generator.spec(values)}}, nil
	}
	if slices.Contains(k.EmbeddedNames(), spec) {
		data, err := fs.ReadFile(k.Embedded, spec+".json")
		if err != nil {
			return nil, err
		}
		m, err := k.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("map %s: %w", spec, err)
		}
		return []Source{fixed(spec, m)}, nil
	}
	if k.cases && spec == "" {
		return []Source{fixed("", opaque("null"))}, nil
	}
	path := paths.Within(dir, spec)
	files, err := k.filesAt(path)
	if errors.Is(err, fs.ErrNotExist) && !k.cases {
		err = &WrongKindError{want: k, spec: &spec}
	}
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", text.Shell(path), err)
	}
	var sources []Source
	var problems []error
	for _, file := range files {
		found, err := k.sourcesIn(file)
		sources, problems = append(sources, found...), append(problems, err)
	}
	return sources, errors.Join(problems...)
}

func (k *Kind) sourcesIn(file string) ([]Source, error) {
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if k.cases && !isJSON(file) {
		return k.readText(file, name)
	}
	m, err := k.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return []Source{fixed(name, m)}, nil
}

func (k *Kind) filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, text.Cause(err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, text.Cause(err)
	}
	var files []string
	for _, e := range entries {
		if !e.IsDir() && e.Name()[0] != '.' && !paths.IsLitter(e.Name()) && (k.cases || isJSON(e.Name())) {
			files = append(files, filepath.Join(path, e.Name()))
		}
	}
	if len(files) == 0 && k.cases {
		return nil, errors.New("the folder holds no file")
	} else if len(files) == 0 {
		return nil, errors.New("the folder holds no .json file")
	}
	return files, nil
}
