package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// rapid takes its seed only from a flag, whose default of 0 means a random one.
var seedRapid = sync.OnceValue(func() error {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		return seed.Set("1")
	}
	return nil
})

// Property checks a property on the same cases in every run. RAPID_SEED and
// RAPID_CHECKS ask for other cases, or more.
func Property(t testing.TB, property func(*rapid.T)) {
	t.Helper()
	if err := seedRapid(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property) //nolint:forbidigo // This is the seeded way in.
}
