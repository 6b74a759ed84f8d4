// Package deadline reads a deadline as an organiser types it, and shows it
// with its time zone.
package deadline

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

const examples = `write it as "2030-03-01 17:00 Europe/Paris", 2030-03-01T17:00:00+01:00, +2h or none`

// A Time is a deadline. The zero Time is none.
type Time struct {
	// At keeps the offset that the organiser meant.
	At time.Time
	// Zone is the zone's name, or "" if only an offset was given.
	Zone string
}

// Parse reads a date and time with an optional zone (now's, if it has none),
// a span from now such as +2h, or "none".
func Parse(s string, now time.Time) (Time, error) {
	t, err := parse(strings.TrimSpace(s), now)
	if err != nil {
		return Time{}, fmt.Errorf("deadline %q: %w", s, err)
	}
	return t, nil
}

func parse(s string, now time.Time) (Time, error) {
	if strings.EqualFold(s, "none") {
		return Time{}, nil
	}
	if span, err := time.ParseDuration(s); err == nil && strings.HasPrefix(s, "+") {
		zone, _ := now.Zone()
		return Time{now.Add(span).Truncate(time.Second), zone}, nil
	}
	if strings.HasPrefix(s, "+") {
		return Time{}, errors.New("a span from now is in hours, minutes or seconds, such as +48h or +1h30m")
	}
	parts := regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[Tt]| +)(\d\d?:\d\d)(:\d\d(?:\.\d+)?)? *(\S*)$`).FindStringSubmatch(s)
	if parts == nil {
		return Time{}, errors.New("it needs a date and a 24-hour time: " + examples)
	}
	if parts[3] == "" {
		parts[3] = ":00"
	}
	wall, err := time.Parse(time.DateTime, parts[1]+" "+parts[2]+parts[3])
	if err != nil || wall.Year() < 2000 {
		return Time{}, errors.New("there is no such date or time: " + examples)
	}
	place, err := location(parts[4], now.Location())
	if err != nil {
		return Time{}, err
	}
	at, err := instantAt(wall, place)
	zone, _ := at.Zone()
	if strings.Contains(parts[4], "/") {
		zone = parts[4]
	}
	return Time{at, zone}, err
}

func location(name string, local *time.Location) (*time.Location, error) {
	switch strings.ToUpper(name) {
	case "":
		return local, nil
	case "Z", "UTC", "GMT":
		return time.UTC, nil
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, strings.TrimPrefix(name, "UTC")); err == nil {
			if _, offset := t.Zone(); max(offset, -offset) <= 14*3600 {
				return time.FixedZone("", offset), nil
			}
		}
	}
	// An abbreviation such as CST or IST means different things in different countries.
	if place, err := time.LoadLocation(name); err == nil && strings.Contains(name, "/") {
		return place, nil
	}
	return nil, fmt.Errorf("%q is not a time zone that gavel can be sure of: give a name such as America/New_York, an offset such as -05:00, or UTC", name)
}

// instantAt returns the one instant at which the clocks of a place show wall.
func instantAt(wall time.Time, place *time.Location) (time.Time, error) {
	var found []time.Time
	for _, day := range []int{-1, 1} {
		_, offset := wall.AddDate(0, 0, day).In(place).Zone()
		at := wall.Add(-time.Duration(offset) * time.Second).In(place)
		if _, actual := at.Zone(); actual == offset && (found == nil || !found[0].Equal(at)) {
			found = append(found, at)
		}
	}
	if len(found) != 1 {
		return time.Time{}, errors.New("the clocks change then, and skip or repeat that time: give an offset, such as +01:00, in place of the zone")
	}
	return found[0], nil
}

// IsZero reports whether there is no deadline.
func (t Time) IsZero() bool { return t.At.IsZero() }

// Passed reports whether something that happens at now is too late.
func (t Time) Passed(now time.Time) bool { return !t.IsZero() && !now.Before(t.At) }

// Local returns another instant at the deadline's offset, or in UTC if there is no deadline.
func (t Time) Local(other time.Time) time.Time {
	_, offset := t.At.Zone()
	return other.In(time.FixedZone("", offset))
}

// Typed returns the deadline as Parse takes it.
func (t Time) Typed() string {
	if t.IsZero() {
		return "none"
	}
	if named, err := parse(t.At.Format(time.DateTime+" ")+t.Zone, t.At); err == nil && t.Zone != "" && named.At.Equal(t.At) {
		return t.At.Format(time.DateTime+" ") + t.Zone
	}
	return t.At.Format(time.RFC3339)
}

// String is as in "Fri 1 Mar 2030, 17:00 Europe/Paris (UTC+01:00)".
func (t Time) String() string {
	if t.IsZero() {
		return "none"
	}
	clock := strings.TrimSuffix(t.At.Format("Mon 2 Jan 2006, 15:04:05"), ":00")
	offset := strings.TrimSuffix("UTC"+t.At.Format("-07:00"), "+00:00")
	if t.Zone == "" || t.Zone == offset {
		return clock + " " + offset
	}
	return fmt.Sprintf("%s %s (%s)", clock, t.Zone, offset)
}
