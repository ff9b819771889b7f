package research

import (
	"strconv"
	"strings"
	"time"

	"nacre/internal/base/lazy"
	"nacre/internal/message"
)

var (
	// These words ask for current facts wherever they stand.
	timely = lazy.Regexp(`\b(latest|newest|news (on|about|from|of|in|today)|` +
		`(the|any|today's|week's) (\w+ )?news|headlines|upcoming|release date|what('s| is) new (in|with)|` +
		`(stock|share|bitcoin|gold|oil) prices?|(costs?|prices?|worth) (now|today)|exchange rate|` +
		`^(what('s| is) the )?price of|end[- ]of[- ]life|` +
		`still (supported|maintained|alive|called|getting|available|in business)|(out|released|announced) yet|` +
		`^is \S+ down|when (is|does|will) the (next|new)|when will .* (released|come out)|` +
		`who('s| is) the (\w+ )?(ceo|president|prime minister|chancellor|governor|mayor|pope|coach)|` +
		`who (won|is winning)|(^|(is|are|'s) the )current \w+ ?\w*|(^|any |about )recent)\b`)
	// A mention of the present does so only in a question about the world.
	present = lazy.Regexp(`\b(currently|recent(ly)?|today|tonight|yesterday|tomorrow|nowadays|these days|` +
		`right now|at the moment|so far|(this|last|next) (week|weekend|month|year|season|quarter|night))\b`)
	factual = lazy.Regexp(`^(who|which|when|where|why|` +
		`what('s| is| are| was| were| happened| changed| did| time is the)|how (much|many)|is|are|was|did|has|have|` +
		`best|top)\b`)
	personal = lazy.Regexp(`\b(i|me|my|we|our|you|it|that|running|installed|output)\b|^what's for|\d ?[%*+]`)
	year     = lazy.Regexp(`\b(1\d|20)\d\d\b`)

	// A question has a sentence that asks, or else is a few words as for a search engine.
	asking = lazy.Regexp(`(^|[.,!:;] +)(who|which|when|where|why|what|whats|how|is|are|was|were|do|does|did|has|have|` +
		`will|any|tell me|look up|search|find out)\b|\?`)
	searchWords = lazy.Regexp(`^(the )?(latest|newest|recent|current|upcoming|best|top|price|news)\b`)
	// These make a request factual whatever its form.
	publicFacts = lazy.Regexp(`\b(news|headlines|prices?|exchange rate|release date|end[- ]of[- ]life|` +
		`(latest|newest|current) ([\w.]+ ){0,3}(versions?|releases?|research|developments))\b`)
	// In a request for code or for work on data, "latest" and "current" are about the data.
	programming = lazy.Regexp(`\b(sql|query|queries|jq|awk|sed|grep|xpath|formula|code|program|class|method|` +
		`algorithm|endpoint|macro|way|expression) (for|to|that|which|gets?|gives?|returns?|finds?|would)\b|` +
		`\b(latest|newest|recent|current) ([\w-]+ ){0,3}(per|for each|for every|of each|in each|from each|` +
		`by \w+)\b|\b(in|from|of) (a|an|each|every|this|that) (\w+ )?(table|column|list|array|slice|map|dict|sheet|` +
		`bucket|group)\b|\b(group by|order by|dataframe|spreadsheet|timestamps?)\b|[a-z]_[a-z]|` +
		`^((can|could|would|will) you (please )?)?(sort|filter|rename|delete|remove|keep|update|upgrade|install|` +
		`add|make|create|build|generate|print|return|parse|copy|move|pin|bump|reword|rephrase)\b`)

	greeting = lazy.Regexp(`^((hi|hey|hello|ok|okay|thanks|thank you|good (morning|afternoon|evening)|` +
		`and|so|please)\b[ ,.!]*)+`)
	// What one of these fits is small talk, is about code or the user's own affairs, or has a tool of its own.
	untimely = lazy.Regexp("`[^`]*[ \n][^`]*`|" + `https?://|[{};]\s*$|\w\(\)|[:@]latest|(^|\s)[~.]?/\w|` +
		`\b(how (are|r) (you|u|things)|how's (it going|your)|what's up|(good|bad) news|i (feel|was|had|have)|i've|` +
		`^(is|are|what('s| is| are)) (my|our)|(of|in|on|from|to) (my|our)|my (current|latest|newest|recent)|here|` +
		`this (machine|computer|server|system|file|folder|directory|repo|repository|project|code|error|script)|` +
		`how (do|can|would|should) (i|you|we)|how to|` +
		`^(explain|define|fix|draft|rewrite|refactor|implement|debug|translate)|summari[sz]e this|joke|poem|` +
		`(a|short) story|function|script|regex|command|snippet|one-liner|syntax|newest first|select|` +
		`git (log|tag|pull)|in (git|bash|sql|vim|emacs|tmux)|processes|disk space|current (working|dir|directory|` +
		`folder|branch|user|shell|process|line|file|session|date|time(stamp)?|year|thread|index|node|element|` +
		`value of|row|commit|context|flows?|through|in|across)|(latest|newest|recent(ly)?) (commits?|tags?|files?|` +
		`logs?|errors?|entry|rows?|records?|modified|changed|used)|battle of|what (time|day|date|year) is it|` +
		`day of the week|days (until|since)|today's date|the (date|time) (today|right now|now)|weather|rain|snow|` +
		`temperature|calculate|convert|divided|leap year)\b`)
)

// needsCurrentFacts judges a message of the user's by its English words. In doubt, it does not.
func needsCurrentFacts(question message.Message) bool {
	const longest = 600 // more is a text to work on
	if question.Local || len(question.Text()) > longest || message.CountAttachments([]message.Message{question}) > 0 {
		return false
	}
	text := strings.ToLower(strings.TrimSpace(question.Text()))
	text = greeting().ReplaceAllString(strings.ReplaceAll(text, "’", "'"), "")
	if untimely().MatchString(text) || !asksForFacts(text) {
		return false
	}
	var recent, past bool
	for _, digits := range year().FindAllString(text, -1) {
		named, _ := strconv.Atoi(digits)
		ago := time.Now().Year() - named
		recent = recent || (ago >= -1 && ago <= 1)
		past = past || ago > 1
	}
	if past && !recent && strings.HasPrefix(text, "who ") {
		return false
	}
	aboutThePresent := recent || present().MatchString(text)
	aboutTheWorld := factual().MatchString(text) && !personal().MatchString(text)
	return timely().MatchString(text) || (aboutThePresent && aboutTheWorld)
}

// asksForFacts tells a question about the world from a request to write or to do something.
func asksForFacts(text string) bool {
	if programming().MatchString(text) {
		return false
	}
	return asking().MatchString(text) || searchWords().MatchString(text) || publicFacts().MatchString(text)
}
