package cli

import (
	"cmp"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"nacre/internal/app/task"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
)

// taskOptions is the flags of do. It is a value, so a line at the task prompt can change a copy.
type taskOptions struct {
	sharedFlags
	print, dryRun, yes, noStdin      bool
	resume, json, reconfigure        bool
	enhance, noEnhance, noSummary    bool
	maxRetries, timeout, streamDelay count
	maxSteps                         count
	maxCost                          dollars
	ollamaURL, ollamaModel           string
	files, set                       []string
	// isPiped is set if the task itself comes from standard input.
	isPiped bool
}

// define adds the flags that may also follow a task. Each keeps its present value as its default.
func (o *taskOptions) define(flags *pflag.FlagSet) {
	flags.BoolVar(&o.print, "print", o.print, "print only the command, after a single request")
	flags.BoolVar(&o.dryRun, "dry-run", o.dryRun, "show the command and run nothing")
	flags.Var(&o.maxSteps, "max-steps", "stop after `N` steps (default 30)")
	flags.Var(&o.maxCost, "max-cost", "stop once the task has cost `USD` dollars")
	flags.BoolVar(&o.enhance, "enhance", o.enhance, "first have the model restate the task, for you to approve")
	flags.BoolVar(&o.noEnhance, "no-enhance", o.noEnhance, "do not, whatever the config says")
	flags.BoolVar(&o.noSummary, "no-summary", o.noSummary, "show the commands' output in place of an answer")
	flags.BoolVar(&o.noStdin, "no-stdin", o.noStdin, noStdinUsage)
	flags.BoolVar(&o.reconfigure, "reconfigure", o.reconfigure, reconfigureUsage)
	flags.Var(&o.maxRetries, "max-retries", "stop after `N` repairs in a row have failed (default 3 without tools)")
	flags.Var(&o.timeout, "timeout",
		"stop the command after `SECS` seconds, or never if 0 (default 120, which on a terminal only reminds you)")
	flags.Var(&o.streamDelay, "stream-delay", "pause `MS` milliseconds after each word of the model's (default 0)")
	flags.StringVar(&o.ollamaURL, "ollama-url", o.ollamaURL, "use the Ollama at `URL`")
	flags.StringVar(&o.ollamaModel, "ollama-model", o.ollamaModel, "use Ollama's model `ID`")
}

// trailingSet returns the flags that may end a task. Like --yes, --no-mask is not one: pasted text
// must not be able to lower a guard.
func (o *taskOptions) trailingSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false)
	o.define(flags)
	flags.StringVarP(&o.provider.Provider, "provider", "p", o.provider.Provider, "")
	flags.StringVarP(&o.provider.Model, "model", "m", o.provider.Model, "")
	flags.StringVarP(&o.role, "role", "r", o.role, "")
	flags.BoolVar(&o.noSave, "no-save", o.noSave, "")
	flags.StringVar(&o.logFile, "log-file", o.logFile, "")
	return flags
}

func (o taskOptions) mode() (task.Mode, error) {
	switch {
	case o.print && (o.dryRun || o.yes):
		return 0, problem.Usage("--print does not go with --dry-run or --yes", "keep one of them")
	case (o.print || o.dryRun) && (o.resume || o.json):
		return 0, problem.Usage("--print and --dry-run do not go with --continue or --json", "keep one of them")
	case o.maxSteps.given && o.maxSteps.value == 0:
		return 0, problem.Usage("--max-steps must be 1 or more", "--dry-run shows a command and runs nothing")
	case o.print:
		return task.Print, nil
	case o.dryRun:
		return task.DryRun, nil
	}
	return task.Execute, nil
}

func (o taskOptions) impliesOllama() bool { return o.ollamaURL != "" || o.ollamaModel != "" }

func (o taskOptions) providerFlags() (provider.Flags, error) {
	if !o.impliesOllama() {
		return o.provider, nil
	}
	flags := provider.Flags{
		Provider:  cmp.Or(o.provider.Provider, "ollama"),
		Model:     cmp.Or(o.ollamaModel, o.provider.Model),
		OllamaURL: o.ollamaURL,
	}
	if service, _ := llm.FindService(flags.Provider); service.Protocol != llm.Ollama {
		return flags, problem.Usage("--ollama-url and --ollama-model imply Ollama, but the provider is "+flags.Provider,
			"drop --provider, or use -m for its model")
	}
	return flags, nil
}

// forLine returns the options and the task for a line typed at the task prompt. A provider or a
// mode on the line replaces the whole of the earlier one, which would not go with it.
func (o taskOptions) forLine(line string, getenv func(string) string) (taskOptions, string, error) {
	var alone taskOptions
	if _, err := parseTaskLine(&alone, line, getenv); err != nil {
		return o, "", err
	}
	if alone.provider.Provider != "" || (alone.impliesOllama() && o.provider.Provider != "") {
		o.provider = provider.Flags{}
		o.ollamaURL = ""
		o.ollamaModel = ""
	}
	if alone.print || alone.dryRun {
		o.print = false
		o.dryRun = false
		o.yes = false
	}
	text, err := parseTaskLine(&o, line, getenv)
	return o, text, err
}

// count is a flag for a number that is not negative, and remembers whether it was given.
type count struct {
	value config.Count
	given bool
}

func (c *count) Set(text string) error {
	number, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return errors.New("it must be a whole number, 0 or more")
	}
	*c = count{config.Count(number), true}
	return nil
}

func (c *count) String() string {
	if !c.given {
		return ""
	}
	return strconv.Itoa(int(c.value))
}

func (c *count) Type() string { return "number" }

// or returns the flag's value, or setting if the flag was not given.
func (c *count) or(setting config.Count) config.Count {
	if c.given {
		return c.value
	}
	return setting
}

// dollars is a flag for a sum of money. It is 0 unless it was given.
type dollars float64

func (d *dollars) Set(text string) error {
	sum, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || math.IsNaN(sum) || sum <= 0 {
		return errors.New("it must be a number of dollars above 0, such as 0.50")
	}
	*d = dollars(sum)
	return nil
}

func (d *dollars) String() string {
	if *d == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*d), 'f', -1, 64)
}

func (d *dollars) Type() string { return "number" }
