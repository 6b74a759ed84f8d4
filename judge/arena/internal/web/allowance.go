package web

import (
	"fmt"
	"math"
	"net/http"
	"time"

	"golang.org/x/time/rate"
)

// A request takes one unit of the public's allowance, and some take more.
const (
	// Each unitBytes of an answer costs a unit, since it stays in memory until it has been read.
	unitBytes = 16 << 10
	// replayUnits are for reading a game, and playing it through to draw it.
	replayUnits = 20
)

// PublicAllowance returns the rate limit that all requests without a valid token
// share. It ignores addresses, because a whole class or a proxy may have just one.
// It does not apply to anyone with a token, so a crowd cannot keep an entrant out.
func PublicAllowance() *rate.Limiter { return rate.NewLimiter(300, 3000) }

// throttle takes units from the public's allowance, or refuses the request.
func (s *Site) throttle(c *call, units int) error {
	if c.user.Known() || s.public.AllowN(time.Now(), units) {
		return nil
	}
	s.crowded.Do(func() {
		s.Log.Warn("too many requests come without a valid token, and some are refused", "from", c.r.RemoteAddr)
	})
	seconds := math.Ceil((float64(units) - s.public.Tokens()) / float64(s.public.Limit()))
	c.Header().Set("Retry-After", fmt.Sprint(max(1, int(seconds))))
	return refusef(http.StatusTooManyRequests, "too many requests come without a valid token: use a valid one, or try again in a moment")
}

// charge takes an answer's bytes from the public's allowance, which may leave it in debt.
func (c *call) charge(bytes int) {
	if !c.user.Known() {
		c.public.ReserveN(time.Now(), min(bytes/unitBytes, c.public.Burst()))
	}
}
