package deadline

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

var now = time.Date(2030, 1, 10, 12, 0, 0, 0, time.FixedZone("EST", -5*3600))

func TestParse(t *testing.T) {
	for given, want := range map[string]string{
		"2030-03-01 17:00 Europe/Paris":     "Fri 1 Mar 2030, 17:00 Europe/Paris (UTC+01:00)",
		"2030-07-01 17:00 Europe/Paris":     "Mon 1 Jul 2030, 17:00 Europe/Paris (UTC+02:00)",
		"2030-03-31 03:00 Europe/Paris":     "Sun 31 Mar 2030, 03:00 Europe/Paris (UTC+02:00)",
		"2030-03-01T17:00:30+05:30":         "Fri 1 Mar 2030, 17:00:30 UTC+05:30",
		"2030-03-01T17:00:00.5Z":            "Fri 1 Mar 2030, 17:00 UTC",
		" 2030-03-01 9:00 utc ":             "Fri 1 Mar 2030, 09:00 UTC",
		"2030-03-01 17:00 UTC-08":           "Fri 1 Mar 2030, 17:00 UTC-08:00",
		"2030-03-01 23:59":                  "Fri 1 Mar 2030, 23:59 EST (UTC-05:00)",
		"+90m":                              "Thu 10 Jan 2030, 13:30 EST (UTC-05:00)",
		"+2d":                               "error: in hours, minutes or seconds",
		"None":                              "none",
		"2030-03-01":                        "error: a date and a 24-hour time",
		"01/03/2030 17:00":                  "error: a date and a 24-hour time",
		"2030-02-30 17:00":                  "error: no such date",
		"2030-03-01 5:00 pm":                "error: not a time zone",
		"2030-03-01 17:00 CST":              "error: not a time zone",
		"2030-03-01 17:00 ../../etc/passwd": "error: not a time zone",
		"2030-03-31 02:30 Europe/Paris":     "error: the clocks change",
		"2030-10-27 02:30 Europe/Paris":     "error: the clocks change",
	} {
		got, err := Parse(given, now)
		if cause, fails := strings.CutPrefix(want, "error: "); fails != (err != nil) || fails && !strings.Contains(err.Error(), cause) || !fails && got.String() != want {
			t.Errorf("%q gives %v, %v; want %s", given, got, err, want)
		}
	}
}

func TestTheDeadlineItselfIsTooLate(t *testing.T) {
	due := Time{At: now}
	if due.Passed(now.Add(-time.Nanosecond)) || !due.Passed(now) || (Time{}).Passed(now) {
		t.Error("only the deadline and what follows it are late")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2030-03-01 17:00 Europe/Paris")
	f.Add("2030-03-01T17:00:00.25-03:30")
	f.Add("+2h")
	f.Fuzz(func(t *testing.T, given string) {
		due, err := Parse(given, now)
		if err != nil || due.IsZero() {
			return
		}
		// It is stored in this form.
		if again, err := time.Parse(time.RFC3339, due.At.Format(time.RFC3339Nano)); err != nil || !again.Equal(due.At) {
			t.Errorf("%q is %v, and comes back as %v, %v", given, due.At, again, err)
		}
	})
}
