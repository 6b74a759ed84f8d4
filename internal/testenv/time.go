package testenv

import (
	"flag"
	"os"
	"runtime"
	"strconv"
	"testing"
)

// Long skips a test unless GAVEL_TEST_LONG is set. It is for a test that spends
// many seconds in other people's programs, such as a compiler or a virtual machine,
// or in arithmetic. CI runs these tests once, without the race detector.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("GAVEL_TEST_LONG") == "" {
		t.Skip("this test is long: set GAVEL_TEST_LONG=1 to run it")
	}
}

// Overlap runs perCore parallel tests on each core, where Go would run one. Call
// it from the TestMain of a package whose tests spend much of their time waiting.
// A -parallel on the command line is read later, and so prevails.
func Overlap(perCore int) {
	if err := flag.Set("test.parallel", strconv.Itoa(perCore*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
}
