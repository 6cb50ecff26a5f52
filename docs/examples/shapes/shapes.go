// Package shapes shows the directives for types.
package shapes

import (
	"fmt"
	"image/color"
	"math"
)

//go:generate go tool toolgen

// Line says how an outline is drawn.
//
//toolgen:enum
type Line int

// The kinds of line.
const (
	LineSolid  Line = iota // Unbroken.
	LineDotted             // A row of dots.
)

// A Shape is something to draw.
//
//toolgen:union key=kind
type Shape interface{ area() float64 }

// A Circle is round.
type Circle struct {
	//toolgen:field min=0
	Radius float64 `json:"radius"`
}

// A Square has four equal sides.
type Square struct {
	Side float64 `json:"side" jsonschema:"minimum=0"`
}

func (c Circle) area() float64 { return math.Pi * c.Radius * c.Radius }
func (s Square) area() float64 { return s.Side * s.Side }

//toolgen:map color.RGBA decode=parseColor encode=formatColor

func parseColor(hex string) (color.RGBA, error) {
	c := color.RGBA{A: 255}
	_, err := fmt.Sscanf(hex, "#%02x%02x%02x", &c.R, &c.G, &c.B)
	return c, err
}

func formatColor(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Paint works out how much paint a shape takes.
//
//toolgen:tool
func Paint(shape Shape, fill color.RGBA, outline Line) (area float64, paint color.RGBA, line Line) {
	return shape.area(), fill, outline
}
