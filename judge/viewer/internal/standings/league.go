package standings

import (
	"math"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

// The measures of the chart of versions, in pixels.
const (
	chartLeft, chartTop, chartHeight = 56, 14, 220
	versionWidth                     = 92
	// versionName is the most bytes of a name that fit under a version.
	versionName = 13
)

// IsLeague reports whether the games are a league's, which is ranked by Elo and has no end.
func (s *Snapshot) IsLeague() bool { return s.folder.Spec.Kind == contest.League }

// A Chart is the rating of each of a league's bots, in the order in which they came.
type Chart struct {
	Width    int
	Ticks    []Tick
	Versions []Version
	// Line joins those that have a rating.
	Line []Version
}

// A Tick is a round Elo on the Chart's axis.
type Tick struct {
	Elo *float64
	Y   int
}

// A Version is a bot's place on the Chart. Y, Top and Bottom are set if it has an Elo.
type Version struct {
	Row
	Short, Day, Hour  string
	X, Y, Top, Bottom int
}

// Chart returns nil outside a league, and where the order of entry would give names away.
func (s *Snapshot) Chart() *Chart {
	if !s.IsLeague() || s.cast.Anonymous || s.Games == 0 {
		return nil
	}
	low, high := -10.0, 10.0
	for _, r := range s.Rows {
		if r.Elo != nil {
			low, high = min(low, *r.EloLow), max(high, *r.EloHigh)
		}
	}
	y := func(elo float64) int { return chartTop + int(math.Round(chartHeight*(high-elo)/(high-low))) }
	c := &Chart{Width: chartLeft + versionWidth*len(s.Rows)}
	step := roundStep(high - low)
	for elo := math.Ceil(low/step) * step; elo <= high; elo += step {
		c.Ticks = append(c.Ticks, Tick{new(elo), y(elo)})
	}
	late := s.folder.Spec.Latecomers()
	for entrant, page := range s.cast.Pages {
		if !s.HasPage(page) {
			continue
		}
		r := s.Rows[s.rowOf[page]]
		v := Version{Row: r, Short: text.Clip(r.Name, versionName), Day: "at the start", X: chartLeft + versionWidth*len(c.Versions) + versionWidth/2}
		if at := entrant - len(s.cast.Pages) + len(late); at >= 0 {
			v.Day, v.Hour = late[at].Time.Format("2 Jan 2006"), late[at].Time.Format("15:04 MST")
		}
		if r.Elo != nil {
			v.Y, v.Top, v.Bottom = y(*r.Elo), y(*r.EloHigh), y(*r.EloLow)
			c.Line = append(c.Line, v)
		}
		c.Versions = append(c.Versions, v)
	}
	return c
}

// roundStep returns 1, 2 or 5 times a power of ten, of which a span holds up to seven.
func roundStep(span float64) float64 {
	for unit := 1.0; ; unit *= 10 {
		for _, step := range []float64{unit, 2 * unit, 5 * unit} {
			if span <= 7*step {
				return step
			}
		}
	}
}
