package research

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func TestWhichQuestionsNeedCurrentFacts(t *testing.T) {
	for question, needs := range map[string]bool{
		"What is the latest version of Go?": true, "who won the match yesterday": true, "Who is the current prime minister of Japan?": true,
		"news about fusion power": true, "price of copper": true, fmt.Sprint("best laptops of ", time.Now().Year()): true, "Is Python 3.9 still supported?": true,
		"hi": false, "How are you today?": false, "thanks, that was good news": false, "what is a symlink": false, "What happened in 2001?": false,
		"write a function that returns the latest file": false, "why does `git pull` not get the latest": false, "how do I get the current date in bash": false,
		"what is my current IP address": false, "show the current directory": false, "what time is it right now": false, "weather in Oslo today": false,
		"summarise https://example.com/news": false, "what is alternating current": false, "which files were recently modified": false,
	} {
		if needsCurrentFacts(message.FromUser(question)) != needs {
			t.Errorf("%q: want %v", question, needs)
		}
	}
	questions, err := os.ReadFile("testdata/questions.txt")
	want.NoError(t, err)
	for line := range strings.Lines(strings.ReplaceAll(string(questions), "YEAR", fmt.Sprint(time.Now().Year()))) {
		if line[0] != '#' && needsCurrentFacts(message.FromUser(strings.TrimSpace(line[1:]))) != (line[0] == '+') {
			t.Error(strings.TrimSpace(line))
		}
	}
	want.Equal(t, needsCurrentFacts(message.FromUser("what is the latest entry", message.Text("log").Labelled("file"))), false)
}
