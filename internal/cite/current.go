package cite

import (
	"strconv"
	"strings"
	"time"

	"nacre/internal/lazy"
	"nacre/internal/message"
)

var (
	// These words ask for current facts wherever they stand.
	timely = lazy.Regexp(`\b(latest|newest|news (on|about|from|of|in|today)|(the|any|today's|week's) (\w+ )?news|headlines|upcoming|release date|` +
		`what('s| is) new (in|with)|(stock|share|bitcoin|gold|oil) prices?|(costs?|prices?|worth) (now|today)|exchange rate|^(what('s| is) the )?price of|end[- ]of[- ]life|` +
		`still (supported|maintained|alive|called|getting|available|in business)|(out|released|announced) yet|^is \S+ down|when (is|does|will) the (next|new)|when will .* (released|come out)|` +
		`who('s| is) the (\w+ )?(ceo|president|prime minister|chancellor|governor|mayor|pope|coach)|who (won|is winning)|` +
		`(^|(is|are|'s) the )current \w+ ?\w*|(^|any |about )recent)\b`)
	// A mention of the present does so only in a question about the world.
	present = lazy.Regexp(`\b(currently|recent(ly)?|today|tonight|yesterday|tomorrow|nowadays|these days|right now|at the moment|so far|` +
		`(this|last|next) (week|weekend|month|year|season|quarter|night))\b`)
	factual  = lazy.Regexp(`^(who|which|when|where|why|what('s| is| are| was| were| happened| changed| did| time is the)|how (much|many)|is|are|was|did|has|have|best|top)\b`)
	personal = lazy.Regexp(`\b(i|me|my|we|our|you|it|that|running|installed|output)\b|^what's for|\d ?[%*+]`)
	year     = lazy.Regexp(`\b(1\d|20)\d\d\b`)

	greeting = lazy.Regexp(`^((hi|hey|hello|ok|okay|thanks|thank you|good (morning|afternoon|evening)|and|so|please)\b[ ,.!]*)+`)
	// What one of these fits is small talk, is about code or the user's own affairs, or has a tool of its own.
	untimely = lazy.Regexp("`[^`]*[ \n][^`]*`|" + `https?://|[{};]\s*$|\w\(\)|[:@]latest|(^|\s)[~.]?/\w|\b(` +
		`how (are|r) (you|u|things)|how's (it going|your)|what's up|(good|bad) news|i (feel|was|had|have)|i've|^(is|are|what('s| is| are)) (my|our)|` +
		`(of|in|on|from|to) (my|our)|my (current|latest|newest|recent)|here|this (machine|computer|server|system|file|folder|directory|repo|repository|project|code|error|script)|` +
		`how (do|can|would|should) (i|you|we)|how to|^(explain|define|fix|draft|rewrite|refactor|implement|debug|translate)|summari[sz]e this|` +
		`joke|poem|(a|short) story|function|script|regex|command|snippet|one-liner|syntax|newest first|select|git (log|tag|pull)|in (git|bash|sql|vim|emacs|tmux)|processes|disk space|` +
		`current (working|dir|directory|folder|branch|user|shell|process|line|file|session|date|time(stamp)?|year|thread|index|node|element|value of|row|commit|context|flows?|through|in|across)|` +
		`(latest|newest|recent(ly)?) (commits?|tags?|files?|logs?|errors?|entry|rows?|records?|modified|changed|used)|battle of|` +
		`what (time|day|date|year) is it|day of the week|days (until|since)|today's date|the (date|time) (today|right now|now)|` +
		`weather|rain|snow|temperature|calculate|convert|divided|leap year)\b`)
)

// NeedsCurrentFacts judges a message of the user's by its English words. In doubt, it does not.
func NeedsCurrentFacts(question message.Message) bool {
	const longest = 600 // more is a text to work on
	if question.Local || len(question.Text()) > longest || message.CountAttachments([]message.Message{question}) > 0 {
		return false
	}
	text := greeting().ReplaceAllString(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(question.Text()), "’", "'")), "")
	if untimely().MatchString(text) {
		return false
	}
	recent, past := false, false
	for _, digits := range year().FindAllString(text, -1) {
		named, _ := strconv.Atoi(digits)
		ago := time.Now().Year() - named
		recent, past = recent || ago >= -1 && ago <= 1, past || ago > 1
	}
	if past && !recent && strings.HasPrefix(text, "who ") {
		return false
	}
	return timely().MatchString(text) || (recent || present().MatchString(text)) && factual().MatchString(text) && !personal().MatchString(text)
}
