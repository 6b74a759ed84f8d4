package maps

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
)

// A Generator draws maps from a seed. Contest folders store only its spec, so
// what a released generator draws for a seed must never change.
type Generator struct {
	Name, About string
	Params      []Param

	draw func(params, *dice) (Map, error)
}

// A Param is a number that a Generator takes.
type Param struct {
	Name              string
	Default, Min, Max float64
	Whole             bool
}

type params map[string]float64

func (k *Kind) generator(name string) *Generator {
	for i := range k.Generators {
		if k.Generators[i].Name == name {
			return &k.Generators[i]
		}
	}
	return nil
}

// DefaultSpec is the generator's spec with its defaults spelled out.
func (g *Generator) DefaultSpec() string { return g.spec(nil) }

func (g *Generator) spec(values params) string {
	parts := make([]string, len(g.Params))
	for i, p := range g.Params {
		value, ok := values[p.Name]
		if !ok {
			value = p.Default
		}
		parts[i] = p.Name + "=" + formatNumber(value)
	}
	return g.Name + ":" + strings.Join(parts, ",")
}

func (k *Kind) parseGenerator(spec string) (*Generator, params, error) {
	name, list, _ := strings.Cut(spec, ":")
	g := k.generator(name)
	if g == nil {
		return nil, nil, fmt.Errorf("%s has no generator called %q", k.Game, name)
	}
	values := params{}
	for part := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		key, written, _ := strings.Cut(part, "=")
		key = strings.TrimSpace(key)
		if _, twice := values[key]; twice {
			return nil, nil, fmt.Errorf("%s is given twice", key)
		}
		value, err := g.parseParam(key, strings.TrimSpace(written))
		if err != nil {
			return nil, nil, err
		}
		values[key] = value
	}
	for _, p := range g.Params {
		if _, ok := values[p.Name]; !ok {
			values[p.Name] = p.Default
		}
	}
	return g, values, nil
}

func (g *Generator) parseParam(key, written string) (float64, error) {
	at := slices.IndexFunc(g.Params, func(p Param) bool { return p.Name == key })
	if at < 0 {
		names := make([]string, len(g.Params))
		for i, p := range g.Params {
			names[i] = p.Name
		}
		return 0, fmt.Errorf("%s takes %s, not %q (as in %s)", g.Name, text.List(names, "and"), key, g.DefaultSpec())
	}
	p := g.Params[at]
	value, err := strconv.ParseFloat(written, 64)
	if err == nil && value >= p.Min && value <= p.Max && (!p.Whole || value == math.Trunc(value)) {
		return value, nil
	}
	what := "a number"
	if p.Whole {
		what = "a whole number"
	}
	return 0, fmt.Errorf("%s must be %s from %s to %s, not %q", key, what, formatNumber(p.Min), formatNumber(p.Max), written)
}

func formatNumber(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// dice draws from PCG's raw output alone, because that is fixed for good,
// whereas the methods of rand.Rand may change between Go releases.
type dice struct{ pcg rand.PCG }

func newDice(seed int64) *dice { return &dice{*rand.NewPCG(uint64(seed), 0x6761_7665_6c)} }

// below returns a whole number from 0 to n-1.
func (d *dice) below(n int) int {
	high, _ := bits.Mul64(d.pcg.Uint64(), uint64(n))
	return int(high)
}

// unit returns a number from 0 up to, but not including, 1.
func (d *dice) unit() float64 { return float64(d.pcg.Uint64()>>11) / (1 << 53) }
