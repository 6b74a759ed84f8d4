package results

import "syscall"

// Boot returns what tells this start of the machine from others, or "".
func Boot() string {
	id, _ := syscall.Sysctl("kern.bootsessionuuid")
	return id
}
