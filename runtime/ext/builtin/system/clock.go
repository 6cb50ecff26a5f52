package system

import (
	"fmt"
	"time"
	_ "time/tzdata" // for Windows and bare containers

	"github.com/toolgen-dev/toolgen/runtime"
)

// ClockConfig configures current_time.
type ClockConfig struct {
	// The IANA zone for calls that name none, such as Europe/Berlin. By default UTC. Local is the host's own.
	Timezone string `json:"timezone,omitempty"`
}

// A Clock has the tool current_time.
type Clock struct {
	zone *time.Location
}

// NewClock returns a clock, or an error if the zone is unknown.
func NewClock(config ClockConfig) (*Clock, error) {
	zone, err := loadZone(config.Timezone)
	if err != nil {
		return nil, err
	}
	return &Clock{zone}, nil
}

type moment struct {
	// In RFC 3339, with the zone's offset.
	Time     string `json:"time"`
	Weekday  string `json:"weekday"`
	Timezone string `json:"timezone"`
	// Seconds since 1970.
	Unix int64 `json:"unix"`
}

// currentTime returns the date and time now.
//
// Args:
//   - timezone: An IANA zone, such as "America/New_York" or "UTC". Leave it out for the configured one.
//
//toolgen:tool readonly constructor=CurrentTimeTool
//toolgen:param timezone optional maxlen=100
func (c *Clock) currentTime(timezone string) (moment, error) {
	zone := c.zone
	if timezone != "" {
		var err error
		if zone, err = loadZone(timezone); err != nil {
			return moment{}, runtime.Hint(err)
		}
	}
	now := time.Now().In(zone)
	return moment{now.Format(time.RFC3339), now.Weekday().String(), zone.String(), now.Unix()}, nil
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf(`unknown timezone %q; give an IANA name with its capitals, such as "America/New_York" or "UTC"`, name)
	}
	return zone, nil
}
