package lookup

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

const smallWeather = `{"current_condition":[{"temp_C":"-3","temp_F":"27","weatherDesc":[{"value":"Light snow "}]}],
	"nearest_area":[{"areaName":[{"value":"Oslo"}],"region":[{"value":""}],"country":[{"value":"Norway"}]}],
	"weather":[{"date":"2026-01-02","mintempC":"-5","maxtempC":"0","hourly":[{"chanceofsnow":"80"},{"chanceofsnow":"9","weatherDesc":""}]}]}`

// serve finds every service at a loopback server.
func serve(t *testing.T, answer func(*http.Request) (status int, body string)) Services {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		want.Equal(t, r.UserAgent(), "nacre/test")
		status, body := answer(r)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return Services{Client: server.Client(), WeatherURL: server.URL, DictionaryURL: server.URL + "/", WikipediaURL: server.URL, UserAgent: "nacre/test"}
}

func replying(t *testing.T, status int, body string) Services {
	return serve(t, func(*http.Request) (int, string) { return status, body })
}

func wantFailure(t *testing.T, err error, cause string) {
	t.Helper()
	want.Error(t, err, cause)
	want.Equal(t, errors.Is(err, ErrNotFound), strings.Contains(cause, "not found"))
	want.Lacks(t, err.Error(), "\n", "<html")
}

func TestWeatherLeavesOutWhatIsMissing(t *testing.T) {
	for _, body := range want.Each(t, []string{smallWeather, `{"data":` + smallWeather + `}`}) {
		text, err := replying(t, 200, body).Weather(t.Context(), "oslo")
		want.NoError(t, err)
		want.Equal(t, text, "Oslo, Norway: Light snow, -3°C (27°F)\nForecast 2026-01-02: -5 to 0°C, chance of snow up to 80%")
	}
}

type failure struct {
	status      int
	body, cause string
}

func TestWeatherFailures(t *testing.T) {
	for _, c := range want.Each(t, []failure{
		{500, "location not found: location not found", "location not found"},
		{200, "Unknown location; please try ~1,2", "not found (the service also says so during an outage)"},
		{404, smallWeather, "location not found"},
		{500, smallWeather, "server fault"},
		{502, "<html>", "server fault (HTTP 502)"},
		{429, "", "rate limit"},
		{200, "<html>", "unrecognised"},
		{200, `{"data":{"current_condition":null}}`, "unrecognised"},
	}) {
		_, err := replying(t, c.status, c.body).Weather(t.Context(), "Olso")
		wantFailure(t, err, c.cause)
	}
}

func TestDefineFailures(t *testing.T) {
	for _, c := range want.Each(t, []failure{
		{404, `{"title":"No Definitions Found"}`, "not found"},
		{200, `[]`, "not found"},
		{429, `{"title":"API Rate Limit Exceeded"}`, "rate limit"},
		{429, "Too many requests", "rate limit"},
		{500, `{"title":"Something Went Wrong"}`, "server fault"},
		{200, "<html>", "unrecognised"},
	}) {
		_, err := replying(t, c.status, c.body).Define(t.Context(), "word")
		wantFailure(t, err, c.cause)
	}
}

func TestDefineCountsWhatItLeavesOut(t *testing.T) {
	senses := strings.Repeat(`{"definition":"To go.","example":"Run!"},`, maxSenses) + `{"definition":"Last.","synonyms":["dash"],"antonyms":["stay"]}`
	meaning := fmt.Sprintf(`{"partOfSpeech":"verb","synonyms":["dash","race"],"definitions":[%s]}`, senses)
	body := `[{"word":"run","phonetics":[{},{"text":"/r/"}],"meanings":[` + strings.Repeat(meaning+",", maxMeanings+1) + meaning + `]}]`
	text, err := replying(t, 200, body).Define(t.Context(), "run")
	want.NoError(t, err)
	want.Contains(t, text, "run /r/ (verb): To go.\n\nverb\n1. To go.\n   Example: Run!\n",
		"(1 more definition not shown)\nSynonyms: dash and race\nAntonyms: stay", "(2 more meanings not shown)")
}

func TestTextStaysText(t *testing.T) {
	asked := make(chan string, 1)
	s := serve(t, func(r *http.Request) (int, string) {
		asked <- r.RequestURI
		return 404, ""
	})
	_, _ = s.Weather(t.Context(), "a/b?c#d 5%")
	want.Equal(t, <-asked, "/a%2Fb%3Fc%23d%205%25?format=j1")
	_, _ = s.Define(t.Context(), "..")
	want.Equal(t, <-asked, "/api/v2/entries/en/%2E%2E")
	_, _ = s.Wikipedia(t.Context(), "a&action=b", "")
	want.Contains(t, <-asked, "/w/api.php?action=query&", "srsearch=a%26action%3Db")
	s.WikipediaURL += "/{lang}/api.php"
	_, _ = s.Wikipedia(t.Context(), "a", "ZH-min-nan")
	want.Contains(t, <-asked, "/zh-min-nan/api.php?")
}

func TestBadInputSendsNothing(t *testing.T) {
	s := serve(t, func(r *http.Request) (int, string) {
		t.Error("asked for", r.RequestURI)
		return 500, ""
	})
	for _, location := range want.Each(t, []string{"", " \n", "..", "/", "~", "MyLocation"}) {
		_, err := s.Weather(t.Context(), location)
		want.Error(t, err, "must name a place")
	}
	for _, lang := range want.Each(t, []string{"example.test/", "en.x", "en#", "en@x", "english"}) {
		_, err := s.Wikipedia(t.Context(), "a", lang)
		want.Error(t, err, "language code")
	}
	_, err := s.Define(t.Context(), " ")
	want.Error(t, err, "empty")
	_, err = s.Wikipedia(t.Context(), " ", "")
	want.Error(t, err, "empty")
}
