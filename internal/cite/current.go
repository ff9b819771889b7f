package cite

import (
	"strconv"
	"time"

	"nacre/internal/lazy"
	"nacre/internal/message"
)

var (
	timely = lazy.Regexp(`(?i)\b(latest|newest|current(ly)?|recent(ly)?|today|tonight|yesterday|tomorrow|nowadays|these days|right now|at the moment|so far|upcoming|` +
		`(this|last|next) (week|weekend|month|year|season|quarter|night)|up[- ]to[- ]date|news|headlines|as of|who won|who is winning|release date|` +
		`(stock|share) price|exchange rate|price of|still (supported|maintained|alive))\b`)
	year = lazy.Regexp(`\b20\d\d\b`)
	// A question that one of these fits is small talk, is about code or the user's own affairs, or has a tool of its own.
	untimely = lazy.Regexp("(?i)`|https?://|[{};]\\s*$|\\w\\(\\)|" +
		`\b(how (are|r) (you|u|things)|how's (it going|your)|how (is|was) your|what's up|thank(s| you)|good (morning|afternoon|evening|night|news)|` +
		`(i am|i'm|i feel|i was|i had|i have|i've)|are you|(my|our)|this (machine|computer|server|system|file|folder|directory|repo|repository|project|code|error|script)|` +
		`how (do|can|would|should) (i|you|we)|how to|write|rewrite|refactor|implement|debug|translate|summari[sz]e this|joke|poem|story|function|script|regex|command|snippet|` +
		`current (working|dir|directory|folder|branch|user|shell|process|line|file|session|date|time|thread|index|node|element|value|row|commit|context|flows?|through)|` +
		`(latest|newest|recent(ly)?) (commits?|files?|logs?|modified|changed)|(electric|electrical|alternating|direct|ocean) current|` +
		`what (time|day|date)|today's date|the (date|time) (today|right now)|weather|forecast|calculate|convert|leap year)\b`)
)

// NeedsCurrentFacts judges a message of the user's by its English words. In doubt, it does not.
func NeedsCurrentFacts(question message.Message) bool {
	const longest = 600 // more is a text to work on
	text := question.Text()
	if question.Local || len(text) > longest || message.CountAttachments([]message.Message{question}) > 0 || untimely().MatchString(text) {
		return false
	}
	for _, digits := range year().FindAllString(text, -1) {
		if named, _ := strconv.Atoi(digits); named >= time.Now().Year()-1 && named <= time.Now().Year()+1 {
			return true
		}
	}
	return timely().MatchString(text)
}
