package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
)

// Sampling is the user's choices about generation. What is not set is not sent.
type Sampling struct {
	Effort      Effort    `toml:"reasoning"`
	Temperature *float64  `toml:"temperature"`
	TopP        *float64  `toml:"top_p"`
	TopK        *int      `toml:"top_k"`
	Seed        *int      `toml:"seed"`
	Stop        Sequences `toml:"stop"`
	MaxTokens   int       `toml:"max_tokens"`
}

// SamplingKeys returns the names that Sampling.Set takes.
func SamplingKeys() []string {
	return []string{"reasoning", "temperature", "top_p", "top_k", "seed", "stop", "max_tokens"}
}

// Over returns s, with base's choices where s has none.
func (s Sampling) Over(base Sampling) Sampling {
	s.Effort = cmp.Or(s.Effort, base.Effort)
	s.Temperature = cmp.Or(s.Temperature, base.Temperature)
	s.TopP = cmp.Or(s.TopP, base.TopP)
	s.TopK = cmp.Or(s.TopK, base.TopK)
	s.Seed = cmp.Or(s.Seed, base.Seed)
	s.MaxTokens = cmp.Or(s.MaxTokens, base.MaxTokens)
	if s.Stop == nil {
		s.Stop = base.Stop
	}
	return s
}

// Set changes one setting to a value as it is typed after KEY=. An empty value unsets it. After an
// error, s is as it was.
func (s *Sampling) Set(key, value string) error {
	changed := *s
	var err error
	switch strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_") {
	case "reasoning", "effort", "reasoning_effort":
		changed.Effort = ""
		if value != "" {
			err = changed.Effort.UnmarshalText([]byte(value))
		}
	case "temperature":
		changed.Temperature, err = parseNumber(value)
	case "top_p":
		changed.TopP, err = parseNumber(value)
	case "top_k":
		changed.TopK, err = parseInteger(value)
	case "seed":
		changed.Seed, err = parseInteger(value)
	case "stop":
		changed.Stop = parseSequences(value)
	case "max_tokens":
		var limit *int
		limit, err = parseInteger(value)
		changed.MaxTokens = *cmp.Or(limit, new(0))
	default:
		list := hint.Text("The settings are " + strings.Join(SamplingKeys(), ", "))
		keys := suggest.Vocabulary{Names: SamplingKeys(), List: list}
		return problem.Usage(fmt.Sprintf("there is no setting %q", key), keys.Hint(key))
	}
	if err != nil {
		return problem.Usage(fmt.Sprintf("%s: %v", key, err), samplingHint)
	}
	if _, err := changed.check(); err != nil {
		return problem.Usage(err.Error(), samplingHint)
	}
	*s = changed
	return nil
}

const samplingHint = "usual values are reasoning=low, temperature=0.2, top_p=0.9, top_k=40, seed=1 and max_tokens=2000"

// List returns the settings that are set, each as KEY=VALUE.
func (s Sampling) List() []string {
	var list []string
	for _, key := range SamplingKeys() {
		if value := s.Get(key); value != "" {
			list = append(list, key+"="+value)
		}
	}
	return list
}

// Get returns the value of one of SamplingKeys as Set takes it, or "" if it is not set.
func (s Sampling) Get(key string) string {
	switch {
	case key == "reasoning":
		return string(s.Effort)
	case key == "temperature" && s.Temperature != nil:
		return fmt.Sprint(*s.Temperature)
	case key == "top_p" && s.TopP != nil:
		return fmt.Sprint(*s.TopP)
	case key == "top_k" && s.TopK != nil:
		return strconv.Itoa(*s.TopK)
	case key == "seed" && s.Seed != nil:
		return strconv.Itoa(*s.Seed)
	case key == "stop" && len(s.Stop) > 0:
		list, _ := json.Marshal(s.Stop) // only text that is not UTF-8 fails, and no service takes that
		return string(list)
	case key == "max_tokens" && s.MaxTokens != 0:
		return strconv.Itoa(s.MaxTokens)
	}
	return ""
}

// check returns the first setting that no service could take, and why. Narrower limits are the service's.
func (s Sampling) check() (key string, err error) {
	isOutside := func(value *float64, most float64) bool {
		return value != nil && (math.IsNaN(*value) || *value < 0 || *value > most)
	}
	switch {
	case isOutside(s.Temperature, math.MaxFloat32):
		return "temperature", fmt.Errorf("temperature is %v, but must be a number from 0 up", *s.Temperature)
	case isOutside(s.TopP, 1):
		return "top_p", fmt.Errorf("top_p is %v, but must be from 0 to 1", *s.TopP)
	case s.MaxTokens < 0 || s.MaxTokens > math.MaxInt32:
		return "max_tokens", fmt.Errorf("max_tokens is %d, but must be from 0 to %d", s.MaxTokens, math.MaxInt32)
	}
	return "", nil
}

// checkSampling checks the settings at the top of a config and in each provider's table.
func checkSampling(path, text string, settings Settings) error {
	fault := func(sampling Sampling, table ...string) error {
		key, err := sampling.check()
		if err == nil {
			return nil
		}
		cause := fmt.Sprintf("%s line %d: %v", path, lineOf(text, append(table, key)), err)
		return problem.Usage(cause, "correct that line, or remove it")
	}
	err := fault(settings.Sampling)
	for name, table := range settings.Providers {
		err = cmp.Or(err, fault(table.Sampling, "providers", name))
	}
	return err
}

func parseNumber(text string) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return nil, fmt.Errorf("%q is not a number", text)
	}
	return &number, nil
}

func parseInteger(text string) (*int, error) {
	if text == "" {
		return nil, nil
	}
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("%q is not a whole number", text)
	}
	return &number, nil
}

// Sequences are the texts at which a model stops.
type Sequences []string

// UnmarshalTOML accepts a list, or one text.
func (s *Sequences) UnmarshalTOML(value any) (err error) {
	switch text, isText := value.(string); {
	case !isText:
		*s, err = textList(value, `["END", "\n\n"]`)
	case text == "":
		err = errors.New("a stop sequence cannot be empty")
	default:
		*s = Sequences{text}
	}
	return err
}

// parseSequences reads a JSON list of strings. Any other text is one sequence, as it stands.
func parseSequences(text string) Sequences {
	var list Sequences
	if text == "" || json.Unmarshal([]byte(text), &list) == nil {
		return list
	}
	return Sequences{text}
}

// Effort is how hard a model is asked to think.
type Effort string

// The values of Effort. EffortAuto leaves it to the model.
const (
	EffortAuto    Effort = "auto"
	EffortOff     Effort = "off"
	EffortMinimal Effort = "minimal"
	EffortLow     Effort = "low"
	EffortMedium  Effort = "medium"
	EffortHigh    Effort = "high"
	EffortXHigh   Effort = "xhigh"
	EffortMax     Effort = "max"
)

// UnmarshalText accepts one of the values, and OpenAI's word "none" for "off".
func (e *Effort) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "none") {
		text = []byte(EffortOff)
	}
	return oneOf(e, text, []string{"auto", "off", "minimal", "low", "medium", "high", "xhigh", "max"})
}

// IsLevel reports whether e asks for a particular amount of thinking.
func (e Effort) IsLevel() bool { return e != "" && e != EffortAuto && e != EffortOff }

// Common returns the nearest to e of low, medium and high, which every model with levels has.
func (e Effort) Common() Effort {
	switch e {
	case EffortOff, EffortMinimal:
		return EffortLow
	case EffortXHigh, EffortMax:
		return EffortHigh
	}
	return e
}
