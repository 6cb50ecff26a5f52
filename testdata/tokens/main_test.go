package main

import (
	"encoding/json"
	"math"
	"testing"
)

func TestEstimateIsNearTheCount(t *testing.T) {
	const city = `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`
	for _, c := range []struct {
		name, description, schema string
		percent                   float64
	}{
		{"get_weather", "Returns the forecast for a city, for up to 14 days.", city, 10},
		{"listPullRequests", "Lists the open pull requests of a repository, newest first.", `{"type":"object","properties":{` +
			`"repoID":{"type":"integer","minimum":1,"maximum":9007199254740991},"state":{"type":"string","enum":["OPEN","CLOSED"]}},"additionalProperties":false}`, 10},
		{"pattern", "Waits.", `{"type":"object","properties":{"for":{"type":"string","pattern":"^[-+]?(0|(([0-9]+\\.?[0-9]*|\\.[0-9]+)(ns|us|ms|s|m|h))+)$"}}}`, 30},
		{"german", "Gibt die Wettervorhersage für eine Stadt zurück, einschließlich der Niederschlagswahrscheinlichkeit.", city, 30},
		{"russian", "Возвращает прогноз погоды для города на ближайшие дни, включая вероятность осадков.", city, 50},
		{"japanese", "指定した都市の天気予報を、降水確率とともに最大十四日分返します。", city, 30},
	} {
		estimate, count, err := measure(definition{Name: c.name, Description: c.description, InputSchema: json.RawMessage(c.schema)})
		t.Logf("%s: estimated %d, counted %d", c.name, estimate, count)
		if err != nil || math.Abs(percentOver(estimate, count)) > c.percent {
			t.Errorf("%s: off by more than %.0f%%, or %v", c.name, c.percent, err)
		}
	}
}
