package gamedir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/internal/tomlfile"
	"github.com/gavel-judge/gavel/judge/game"
)

// An option is a line under [options].
type option struct {
	game.Option
	// value is the default as TOML has it, which gives the option its type.
	value any
}

func (d *description) addOption(name string, value any) error {
	typed, ok := tomlfile.Typed(value)
	switch {
	case !ok:
		return errors.New("an option is a number, true, false, text, a list or a table")
	case name == "" || strings.Contains(name, "="):
		return errors.New("an option is set with --set KEY=VALUE, so its name cannot be empty or hold =")
	}
	d.options = append(d.options, option{game.Option{Name: name, Default: typed}, value})
	return nil
}

func (f *folder) Options() []game.Option {
	var all []game.Option
	for _, o := range f.options {
		all = append(all, o.Option)
	}
	return all
}

// Variants returns one variant, named after the options that are not the defaults.
func (f *folder) Variants(values map[string]string) ([]game.Variant, error) {
	var members, changed []string
	for _, o := range f.options {
		value, err := o.encode(values[o.Name])
		if err != nil {
			return nil, err
		}
		name, _ := json.Marshal(o.Name) // A string always encodes.
		members = append(members, string(name)+":"+value)
		if usual, _ := o.encode(o.Default); value != usual {
			changed = append(changed, o.Name+"="+text.Clip(values[o.Name], 40))
		}
	}
	return []game.Variant{{Name: strings.Join(changed, ", "), Rules: []byte("{" + strings.Join(members, ",") + "}")}}, nil
}

// encode turns a value as it was typed into JSON of the default's type.
func (o *option) encode(typed string) (string, error) {
	if _, isText := o.value.(string); isText {
		quoted, err := json.Marshal(typed)
		return string(quoted), err
	}
	v, _ := strictjson.ParseDepth([]byte(typed), strictjson.MaxDepth)
	var wanted string
	switch o.value.(type) {
	case int64:
		if n, ok := v.Int(); ok {
			return strconv.FormatInt(n, 10), nil
		}
		wanted = "a whole number"
	case float64:
		if _, ok := v.Float(); ok {
			// Write 1 as 1.0, for languages that read the two as different types.
			if !bytes.ContainsAny(v, ".eE") {
				v = append(v, ".0"...)
			}
			return string(v), nil
		}
		wanted = "a number"
	case bool:
		if v.IsTrue() || string(v) == "false" {
			return string(v), nil
		}
		wanted = "true or false"
	default:
		usual, compact := strictjson.Value(o.Default), bytes.Buffer{}
		if v.Kind() == usual.Kind() && json.Compact(&compact, v) == nil {
			return compact.String(), nil
		}
		wanted = usual.Kind() + " in JSON"
	}
	return "", fmt.Errorf("the option %s takes %s, like its default %s, not %q", o.Name, wanted, text.Clip(o.Default, 60), text.Clip(typed, 60))
}
