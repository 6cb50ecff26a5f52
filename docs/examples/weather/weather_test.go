package main

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

func Example() {
	main()
	// Output:
	// {"city":"Berlin","highs":[15,20,25]} <nil>
	// get_weather: invalid arguments: 2 mistakes:
	// - days: want a value from 1 to 14, got 30
	// - unit: want one of "celsius", "fahrenheit", got "celcius"; did you mean "celsius"?
}

func TestReadmeShowsTheSchema(t *testing.T) {
	readme, err := os.ReadFile("../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, block, _ := bytes.Cut(readme, []byte("```json\n"))
	block, _, _ = bytes.Cut(block, []byte("```"))
	var shown bytes.Buffer
	if err := json.Compact(&shown, block); err != nil {
		t.Fatal(err)
	}
	if want := GetWeatherTool().InputSchema; !bytes.Equal(shown.Bytes(), want) {
		t.Errorf("the README shows\n%s\nbut the schema is\n%s", &shown, want)
	}
}
