package strictjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unicode"
)

// A KeyError is a key that two JSON readers could take differently: some keep
// the first of two equal keys and some the last, and some ignore case.
type KeyError struct {
	// Key is as it was written. Meant is the key that it repeats or resembles.
	Key, Meant string
}

func (e *KeyError) Error() string {
	if e.Key == e.Meant {
		return fmt.Sprintf("the key %.40q is there twice, so programs may disagree about its value", e.Key)
	}
	return fmt.Sprintf("the key %.40q is %.40q in another case, so programs may disagree about its value", e.Key, e.Meant)
}

// CheckKeys returns a *KeyError if v, which is to be decoded into a T, repeats
// a key or has a field's key in another case. It looks at every object that
// becomes a struct or a map, and not inside values that are kept as JSON. The
// names in also are keys of v itself that T has no field for.
func CheckKeys[T any](v Value, also ...string) error {
	return checkKeys(v, reflect.TypeFor[T](), also)
}

func checkKeys(v Value, t reflect.Type, also []string) error {
	if !v.IsObject() && !v.IsList() {
		return nil
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch shape := shapeOf(t); {
	case shape.opaque:
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return checkMembers(v, t, shape, also)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		for _, element := range v.Elements() {
			if err := checkKeys(element, t.Elem(), nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkMembers(v Value, t reflect.Type, s *shape, also []string) error {
	seen := map[string]bool{}
	for key, member := range v.Members() {
		into, known := s.fields[string(key)]
		name := into.name
		if !known {
			name = string(key)
			if meant := resembled(name, s, also); meant != "" {
				return &KeyError{name, meant}
			}
		}
		if seen[name] {
			return &KeyError{name, name}
		}
		seen[name] = true
		if t.Kind() == reflect.Map {
			into.kind = t.Elem()
		}
		if into.kind != nil {
			if err := checkKeys(member, into.kind, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// resembled returns the known key that differs from key in case alone, or "".
func resembled(key string, s *shape, also []string) string {
	for _, name := range also {
		if name == key {
			return ""
		} else if strings.EqualFold(name, key) {
			return name
		}
	}
	for name := range s.fields {
		if strings.EqualFold(name, key) {
			return name
		}
	}
	return ""
}

// CheckDistinctKeys returns a *KeyError if any object in v, at any depth, has
// two keys that are equal or differ in case alone.
func CheckDistinctKeys(v Value) error {
	for _, element := range v.Elements() {
		if err := CheckDistinctKeys(element); err != nil {
			return err
		}
	}
	seen := map[string][]byte{}
	for key, member := range v.Members() {
		folded := string(bytes.Map(func(c rune) rune { return unicode.ToLower(unicode.ToUpper(c)) }, key))
		if first, ok := seen[folded]; ok {
			return &KeyError{string(key), string(first)}
		}
		seen[folded] = key
		if err := CheckDistinctKeys(member); err != nil {
			return err
		}
	}
	return nil
}

// A shape is a Go type as a JSON decoder sees it.
type shape struct {
	// opaque is set if the type decodes itself, as json.RawMessage does.
	opaque bool
	fields map[string]field
}

type field struct {
	name string
	kind reflect.Type
}

var shapes sync.Map // of reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	if s, ok := shapes.Load(t); ok {
		return s.(*shape)
	}
	s := &shape{opaque: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()), fields: map[string]field{}}
	if t.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name == "" && !f.Anonymous {
				name = f.Name
			}
			if f.IsExported() && name != "" && name != "-" {
				s.fields[name] = field{name, f.Type}
			}
		}
	}
	shapes.Store(t, s)
	return s
}
