package lookup

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

const forecastDays = 3

// weatherReport is wttr.in's j1 format, in which every number is a string.
type weatherReport struct {
	Wrapped *weatherReport `json:"data"` // some versions put the whole report here
	Current []conditions   `json:"current_condition"`
	Areas   []struct {
		Name    label `json:"areaName"`
		Region  label `json:"region"`
		Country label `json:"country"`
	} `json:"nearest_area"`
	Days []forecast `json:"weather"`
}

type conditions struct {
	Sky           label  `json:"weatherDesc"`
	TempC         string `json:"temp_C"`
	TempF         string `json:"temp_F"`
	FeelsLikeC    string `json:"FeelsLikeC"`
	FeelsLikeF    string `json:"FeelsLikeF"`
	Humidity      string `json:"humidity"`
	WindKmph      string `json:"windspeedKmph"`
	WindMph       string `json:"windspeedMiles"`
	WindFrom      string `json:"winddir16Point"`
	RainMM        string `json:"precipMM"`
	RainInches    string `json:"precipInches"`
	ObservedLocal string `json:"localObsDateTime"`
	ObservedUTC   string `json:"observation_time"`
}

type forecast struct {
	Date      string `json:"date"`
	MinC      string `json:"mintempC"`
	MaxC      string `json:"maxtempC"`
	MinF      string `json:"mintempF"`
	MaxF      string `json:"maxtempF"`
	Astronomy []struct {
		Sunrise string `json:"sunrise"`
		Sunset  string `json:"sunset"`
	} `json:"astronomy"`
	Hours []struct {
		Sky  label  `json:"weatherDesc"`
		Rain string `json:"chanceofrain"`
		Snow string `json:"chanceofsnow"`
	} `json:"hourly"`
}

// label is text that arrives as [{"value": "text"}] or as a bare string. In any other shape it is
// left empty, which is better than losing the report.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	text, _ := service.Decode[string](data)
	if wrapped, _ := service.Decode[[]map[string]string](data); len(wrapped) > 0 {
		text = wrapped[0]["value"]
	}
	*l = label(plain.Line(text))
	return nil
}

// text needs at least one element in r.Current.
func (r *weatherReport) text(asked string) string {
	var place string
	if len(r.Areas) > 0 {
		area := r.Areas[0]
		place = strings.Join(distinct(string(area.Name), string(area.Region), string(area.Country)), ", ")
	}
	now := r.Current[0]
	lines := []string{
		cmp.Or(place, asked+" (the service named no place)") + ": " +
			join(", ", string(now.Sky), join(" ", fill("%s°C", now.TempC), fill("(%s°F)", now.TempF))),
		join(", ",
			fill("Feels like %s°C (%s°F)", now.FeelsLikeC, now.FeelsLikeF),
			fill("humidity %s%%", now.Humidity),
			join(" ", fill("wind %s km/h", now.WindKmph), fill("(%s mph)", now.WindMph), fill("from %s", now.WindFrom)),
			join(" ", fill("precipitation %s mm", now.RainMM), fill("(%s in)", now.RainInches))),
		cmp.Or(fill("Observed %s local time", now.ObservedLocal), fill("Observed %s UTC", now.ObservedUTC)),
	}
	for _, day := range first(r.Days, forecastDays) {
		lines = append(lines, day.text())
	}
	return join("\n", lines...)
}

func (f forecast) text() string {
	var sky, sun string
	var rain, snow int
	for _, hour := range f.Hours {
		rain, snow = max(rain, percent(hour.Rain)), max(snow, percent(hour.Snow))
	}
	if len(f.Hours) > 0 {
		sky = fill("%s at midday", string(f.Hours[len(f.Hours)/2].Sky))
	}
	if len(f.Astronomy) > 0 {
		sun = fill("sunrise %s, sunset %s", f.Astronomy[0].Sunrise, f.Astronomy[0].Sunset)
	}
	temperatures := join(" ", fill("%s to %s°C", f.MinC, f.MaxC), fill("(%s to %s°F)", f.MinF, f.MaxF))
	outlook := join(", ", temperatures, sky, chance("rain", rain), chance("snow", snow), sun)
	return join(": ", fill("Forecast %s", f.Date), outlook)
}

func percent(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}

func chance(what string, percent int) string {
	if percent == 0 {
		return ""
	}
	return fmt.Sprintf("chance of %s up to %d%%", what, percent)
}
