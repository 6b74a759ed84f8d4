package results

import "os"

// Boot returns what tells this start of the machine from others, or "".
func Boot() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(id)
}
