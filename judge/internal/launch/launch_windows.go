package launch

import "os"

// environment has Python read and write UTF-8, as it does on other systems.
// It would otherwise use the machine's code page for pipes and files.
func environment() []string {
	if _, chosen := os.LookupEnv("PYTHONUTF8"); chosen {
		return os.Environ()
	}
	return append(os.Environ(), "PYTHONUTF8=1")
}
