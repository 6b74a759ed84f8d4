package referee

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	wire "github.com/gavel-judge/gavel/protocol/referee"
)

// The limits on a picture.
const (
	maxGridSide = 1000
	maxShapes   = 100_000
)

// A Picture is a position, for people, as a Go referee writes it.
type Picture = wire.Picture

// A Shape is a part of a Picture.
type Shape = wire.Shape

// ParsePicture reads a step's "picture" or "background", which is valid JSON.
func ParsePicture(object []byte) (*Picture, error) {
	p := &Picture{}
	err := members(object, []string{"grid", "size", "shapes"}, func(key string, v value) (err error) {
		switch key {
		case "grid":
			p.Grid, err = list(v, parseRow)
		case "size":
			p.Size, err = numbers(v, 2)
		case "shapes":
			p.Shapes, err = list(v, parseShape)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case (p.Grid == nil) == (p.Size == nil), p.Grid != nil && p.Shapes != nil:
		return nil, errors.New(`it needs either "grid", or "size" and "shapes"`)
	case p.Size != nil && (p.Size[0] <= 0 || p.Size[1] <= 0):
		return nil, errors.New(`its "size" must be above 0`)
	case len(p.Grid) > maxGridSide || len(p.Shapes) > maxShapes:
		return nil, errors.New("it is past the limit of 1,000 rows or 100,000 shapes")
	}
	return p, nil
}

func parseRow(v value) (string, error) {
	row, err := anyText(v)
	if utf8.RuneCountInString(row) > maxGridSide {
		err = errors.New("it is longer than the limit of 1,000 characters")
	}
	return row, err
}

func parseShape(object value) (s Shape, err error) {
	keys := []string{"rect", "circle", "line", "at", "text", "seat", "color", "label"}
	err = members(object, keys, func(key string, v value) (err error) {
		switch key {
		case "rect":
			s.Rect, err = numbers(v, 4)
		case "circle":
			s.Circle, err = numbers(v, 3)
		case "line":
			s.Line, err = numbers(v, 4)
		case "at":
			s.At, err = numbers(v, 2)
		case "text":
			s.Text, err = words(v)
		case "seat":
			s.Seat = new(int)
			*s.Seat, err = seatNumber(v)
		case "color":
			s.Color, err = colour(v)
		case "label":
			s.Label, err = words(v)
		}
		return err
	})
	forms := min(len(s.Rect), 1) + min(len(s.Circle), 1) + min(len(s.Line), 1) + min(len(s.At), 1)
	if err == nil && forms != 1 {
		err = errors.New(`a shape has one of "rect", "circle", "line", and "text" with "at"`)
	}
	return s, err
}

func numbers(v value, count int) ([]float64, error) {
	all, err := list(v, func(v value) (float64, error) {
		if number, ok := v.Float(); ok {
			return number, nil
		}
		return 0, fmt.Errorf("it must be a number, and is %s", v.Kind())
	})
	if err == nil && len(all) != count {
		err = fmt.Errorf("it must have %d numbers, and has %d", count, len(all))
	}
	return all, err
}

func colour(v value) (string, error) {
	s, _ := v.Text()
	if len(s) != len("#rrggbb") || s[0] != '#' || strings.Trim(s[1:], "0123456789abcdefABCDEF") != "" {
		return "", errors.New(`it must be as in "#1a2b3c"`)
	}
	return s, nil
}
