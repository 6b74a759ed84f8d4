package judge

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
)

// MaxSeed is the largest seed. 53 bits are exact in every JSON reader.
const MaxSeed = 1<<53 - 1

// NewSeed draws a seed.
func NewSeed() int64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // It is documented never to fail.
	return int64(binary.BigEndian.Uint64(b[:]) & MaxSeed)
}

// DeriveSeed returns the nth seed for a purpose. It is a cryptographic hash,
// so that what a bot is told gives away nothing about other maps and seats.
// Stored contests depend on it never changing.
func DeriveSeed(seed int64, purpose string, n int) int64 {
	// Standings derive one for every game, so this allocates nothing.
	words := strconv.AppendInt(append(make([]byte, 0, 64), "gavel/"...), seed, 10)
	words = append(append(append(words, '/'), purpose...), '/')
	sum := sha256.Sum256(strconv.AppendInt(words, int64(n), 10))
	return int64(binary.BigEndian.Uint64(sum[:]) & MaxSeed)
}

// seatSeeds returns a different seed of 31 bits for each seat.
func seatSeeds(seed int64, seats int) []int64 {
	seeds := make([]int64, 0, seats)
	for n := 0; len(seeds) < seats; n++ {
		if next := DeriveSeed(seed, "seat", n) >> 22; !slices.Contains(seeds, next) {
			seeds = append(seeds, next)
		}
	}
	return seeds
}
