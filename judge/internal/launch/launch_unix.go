//go:build unix

package launch

import "os"

func environment() []string { return os.Environ() }
