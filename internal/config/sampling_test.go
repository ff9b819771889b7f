package config

import (
	"testing"

	"nacre/internal/base/problem"
	"nacre/internal/testkit/want"
)

func TestSamplingIsSetFromText(t *testing.T) {
	var s Sampling
	for key, value := range want.Cases(t, map[string]string{
		"effort": "None", "Temperature": "0", "top-p": ".5", "top_k": "40", "seed": "-7", "stop": "a, b", "max_tokens": "9",
	}) {
		want.NoError(t, s.Set(key, value))
	}
	all := []string{"reasoning=off", "temperature=0", "top_p=0.5", "top_k=40", "seed=-7", `stop=["a, b"]`, "max_tokens=9"}
	want.Equal(t, s.List(), all)
	want.Equal(t, Sampling{}.Over(s).List(), all)

	for setting, cause := range want.Cases(t, map[[2]string]string{
		{"temprature", "1"}: "did you mean temperature", {"temperature", "warm"}: `"warm" is not a number`,
		{"temperature", "NaN"}: "from 0 up", {"top_p", "2"}: "from 0 to 1", {"seed", "1.5"}: "not a whole number",
		{"max_tokens", "-1"}: "max_tokens is -1", {"reasoning", "lots"}: "low, medium, high",
	}) {
		err := s.Set(setting[0], setting[1])
		want.Equal(t, problem.Status(err), problem.StatusUsage)
		want.Contains(t, err.Error()+problem.Hint(err).String(), cause)
	}
	want.Equal(t, s.List(), all)

	for _, key := range want.Each(t, SamplingKeys()) {
		want.NoError(t, s.Set(key, ""))
	}
	want.Equal(t, s, Sampling{})
}

func TestAProviderHasItsOwnSampling(t *testing.T) {
	cfg, err := loadWith(t, "config.toml", "temperature = 1\nseed = 3\n[providers.groq]\ntemperature = 0\nstop = 'END'")
	want.NoError(t, err)
	want.Equal(t, cfg.Providers["groq"].Over(cfg.Sampling).List(),
		[]string{"reasoning=auto", "temperature=0", "seed=3", `stop=["END"]`})

	_, err = loadWith(t, "config.toml", "[providers.groq]\nmodel = 'm'\ntop_p = nan\n[do]\n")
	want.Error(t, err, "line 3", "top_p is NaN")
}
