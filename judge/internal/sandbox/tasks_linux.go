package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
)

// SpareTasks returns how many more threads and processes the judge's own cgroup
// and those above it allow, and the file that holds the tightest limit. The file
// is "" if there is no limit.
func SpareTasks() (spare int, file string) {
	number := func(path string) (n int, ok bool) {
		data, _ := os.ReadFile(path) // It is missing, or says "max", where there is no limit.
		_, err := fmt.Sscan(string(data), &n)
		return n, err == nil
	}
	for _, dir := range []string{ownCgroups()["pids"], ownCgroups()[""]} {
		for ; len(dir) > 1; dir = filepath.Dir(dir) {
			if most, limited := number(dir + "/pids.max"); limited {
				if used, _ := number(dir + "/pids.current"); file == "" || most-used < spare {
					spare, file = most-used, dir+"/pids.max"
				}
			}
		}
	}
	return spare, file
}
