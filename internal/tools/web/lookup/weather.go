package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

var (
	letterOrDigit = lazy.Regexp(`[\pL\pN]`)
	placeNotFound = lazy.Regexp(`(?i)location not found|unable to find`)
	placeOrOutage = lazy.Regexp(`(?i)unknown location`)
)

// Weather reports the present conditions and a three-day forecast. The first line sums up the
// present and names the place that location was taken to mean.
func (s Services) Weather(ctx context.Context, location string) (string, error) {
	location = plain.Line(location)
	// For these the service would locate the caller by IP address.
	if !letterOrDigit().MatchString(location) || strings.EqualFold(location, "MyLocation") {
		return "", errors.New("the location must name a place")
	}
	report, err := s.weatherReport(ctx, location)
	if err != nil {
		return "", fmt.Errorf("weather for %q: %w", location, err)
	}
	return report.text(location), nil
}

func (s Services) weatherReport(ctx context.Context, location string) (*weatherReport, error) {
	base, err := service.Address(s.WeatherURL, "/")
	if err != nil {
		return nil, err
	}
	reply, err := s.get(ctx, service.WithQuery(service.WithSegment(base, location), url.Values{"format": {"j1"}}))
	if err != nil {
		return nil, err
	}
	report, _ := service.Decode[weatherReport](reply.Body)
	if report.Wrapped != nil {
		report = *report.Wrapped
	}
	switch {
	case reply.Err() == nil && len(report.Current) > 0 && report.Current[0].TempC != "":
		return &report, nil
	case placeOrOutage().Match(reply.Body):
		return nil, fmt.Errorf("location %w (the service also says so during an outage)", ErrNotFound)
	case reply.Status == http.StatusNotFound || placeNotFound().Match(reply.Body):
		// A 404 can hold another town's weather.
		return nil, fmt.Errorf("location %w", ErrNotFound)
	}
	return nil, cmp.Or(reply.Err(), errUnrecognised)
}
