//go:build ignore

package main

import (
	"fmt"

	"goldrush/referee"
)

// side is a cell's width on the canvas.
const side = 20

func (g *game) canvas(shapes []referee.Shape) *referee.Picture {
	return &referee.Picture{Size: []float64{side * float64(g.size), side * float64(g.size)}, Shapes: shapes}
}

// field draws what never changes. It is sent once, as the background.
func (g *game) field() *referee.Picture {
	end := side * float64(g.size)
	shapes := []referee.Shape{{Rect: []float64{0, 0, end, end}, Color: "#efe6d2"}}
	for at := float64(side); at < end; at += side {
		shapes = append(shapes,
			referee.Shape{Line: []float64{at, 0, at, end}, Color: "#d8ccb0"},
			referee.Shape{Line: []float64{0, at, end, at}, Color: "#d8ccb0"})
	}
	return g.canvas(shapes)
}

func (g *game) picture() *referee.Picture {
	var shapes []referee.Shape
	for _, p := range g.Piles {
		x, y := side*float64(p.At[0]), side*float64(p.At[1])
		shapes = append(shapes, referee.Shape{
			Circle: []float64{x + side/2, y + side/2, 2.5 + float64(p.Gold)/2}, Color: "#c99700", Label: fmt.Sprint(p.Gold, " gold"),
		})
	}
	for seat, at := range g.Miners {
		// Each seat has its own corner of a cell, so miners that meet all stay in view.
		x, y := float64(side*at[0]+1+seat%2*6), float64(side*at[1]+1+seat/2*6)
		shapes = append(shapes, referee.Shape{Rect: []float64{x, y, 12, 12}, Seat: &seat, Label: fmt.Sprint(g.Scores[seat], " gold")})
	}
	return g.canvas(shapes)
}
