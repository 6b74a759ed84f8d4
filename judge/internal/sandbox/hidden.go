package sandbox

import (
	"fmt"
	"path/filepath"
)

// CheckHidden reports an error if confined bots would see the folder dir,
// which need not exist yet, because it is among the system's runtimes.
func CheckHidden(dir string) error {
	path, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil && path != "/" {
			path = filepath.Dir(path)
		} else if shown := shownToAll(resolved); shown != "" {
			return fmt.Errorf("%s is in %s, which every bot can read even in the sandbox: choose a place outside it", dir, shown)
		} else {
			return nil
		}
	}
}
