package sandbox

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// DefaultMemory is the limit on memory, in bytes, where none is given.
const DefaultMemory = 1 << 30

// The range of the limit on memory. Most runtimes cannot start in less than 16 MiB.
const (
	minMemory = 16 << 20
	maxMemory = 1 << 40
)

// ParseMemory reads a limit on memory, such as 512M, 1.5G or 2GiB. K, M, G
// and T are powers of 1024, whether B, iB or nothing follows.
func ParseMemory(size string) (int64, error) {
	unit := strings.TrimLeft(strings.TrimSpace(size), "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(size), unit), 64)
	unit = strings.ToUpper(strings.TrimSpace(unit))
	for power, letter := range []string{"", "K", "M", "G", "T"} {
		if err == nil && (unit == letter || unit == letter+"B" || power > 0 && unit == letter+"IB") {
			bytes := math.Ldexp(number, 10*power)
			if err := checkMemory(bytes, size); err != nil {
				return 0, err
			}
			return int64(bytes), nil
		}
	}
	return 0, fmt.Errorf("--memory must be a size such as 512M or 2GiB, not %q", size)
}

// CheckMemory refuses a limit on memory that is out of range.
func CheckMemory(bytes int64) error { return checkMemory(float64(bytes), Size(bytes)) }

func checkMemory(bytes float64, given string) error {
	if bytes < minMemory || bytes > maxMemory {
		return fmt.Errorf("--memory must be from %s to %s, with a unit as in 512M, not %q", Size(minMemory), Size(maxMemory), given)
	}
	return nil
}

// Size writes a number of bytes in the largest unit that divides it.
func Size(bytes int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); bytes%size == 0 {
			return fmt.Sprintf("%d %s", bytes/size, unit)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}
