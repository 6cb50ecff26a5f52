// Weather is the README's example.
package main

import (
	"context"
	"fmt"
)

//go:generate go tool toolgen

// Unit is a temperature scale.
type Unit string

// The scales.
const (
	Celsius    Unit = "celsius"
	Fahrenheit Unit = "fahrenheit"
)

// Forecast is the weather to come.
type Forecast struct {
	City  string    `json:"city"`
	Highs []float64 `json:"highs"` // One for each day.
}

// GetWeather returns the forecast for a city.
//
// Args:
//   - city: The city, such as "Berlin".
//   - days: How many days ahead.
//
//toolgen:tool readonly timeout=5s
//toolgen:param days min=1 max=14 default=3
func GetWeather(ctx context.Context, city string, days int, unit Unit) (Forecast, error) {
	forecast := Forecast{City: city}
	for day := range days {
		high := float64(15 + 5*day) // made up
		if unit == Fahrenheit {
			high = high*9/5 + 32
		}
		forecast.Highs = append(forecast.Highs, high)
	}
	return forecast, ctx.Err()
}

func main() {
	ctx := context.Background()
	result, err := GetWeatherTool().Invoke(ctx, []byte(`{"city": "Berlin", "unit": "celsius"}`))
	fmt.Println(result.Text(), err)

	_, err = GetWeatherTool().Invoke(ctx, []byte(`{"city": "Berlin", "days": 30, "unit": "celcius"}`))
	fmt.Println(err)
}
