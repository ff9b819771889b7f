package highlight

import (
	"slices"
	"strings"
	"sync"

	"nacre/internal/term"
)

type language struct {
	labels   string
	regions  []region // where one opening begins another, the longer comes first
	keywords string
	sigils   string // characters that begin a variable, a directive or a tag
	joiners  string // characters beside letters and digits that a word can hold
	anyCase  bool
	keyed    bool // lines begin with "key:" or "key ="
	diff     bool

	reserved map[string]term.Style
}

const constants = "true false null nil none True False None NULL nullptr undefined"

func find(label string) *language {
	all := languages()
	labelled := func(l language) bool { return label != "" && strings.Contains(" "+l.labels+" ", " "+label+" ") }
	at := slices.IndexFunc(all, labelled)
	if at < 0 {
		return nil
	}
	found := all[at]
	found.reserved = map[string]term.Style{}
	for word := range strings.FieldsSeq(found.keywords) {
		found.reserved[word] = term.Keyword
	}
	for word := range strings.FieldsSeq(constants) {
		found.reserved[word] = term.Literal
	}
	return &found
}

var languages = sync.OnceValue(func() []language {
	var (
		double, single = quoted(`"`), quoted(`'`)
		hash           = region{open: "#", style: term.Comment, afterSpace: true}
		slashes, stars = lineComment("//"), blockComment("/*", "*/")
		dashes         = lineComment("--")
		triple         = quoted(`"""`).long()
		apostrophe     = region{open: "'", close: "'", style: term.Quoted, notInWord: true}
		character      = region{open: "'", close: "'", style: term.Quoted, escapes: true, notInWord: true,
			within: 6, character: true}
		keyOrString = region{open: `"`, close: `"`, style: term.Quoted, escapes: true, within: 60}

		likeC      = []region{slashes, stars, triple, double, character}
		likeScript = []region{hash, double, single}
	)
	const (
		control = "if else for while do switch case default break continue return "
		objects = "class new this try catch finally throw public private protected static " +
			"import interface enum extends super "
		cTypes = "void int long short char float double bool const "
	)
	return []language{
		{labels: "sh bash zsh fish ksh dash shell shellscript shell-script", sigils: "$", joiners: "-",
			regions: []region{hash, double.long(), apostrophe},
			keywords: "if then elif else fi for while until do done case esac in function select return exit export " +
				"local set unset source alias cd echo sudo end begin"},
		{labels: "powershell pwsh ps1 ps", sigils: "$", joiners: "-", anyCase: true,
			regions:  []region{blockComment("<#", "#>"), hash, double.raw(), single.raw()},
			keywords: control + "elseif foreach in function param try catch finally throw class"},
		{labels: "python py python3 pycon starlark", sigils: "@",
			regions: []region{lineComment("#"), triple, quoted("'''").long(), double, single},
			keywords: "and as assert async await break case class continue def del elif else except finally for from " +
				"global if import in is lambda match nonlocal not or pass raise return try while with yield"},
		{labels: "go golang", regions: []region{slashes, stars, double, single, quoted("`").raw().long()},
			keywords: "break case chan const continue default defer else fallthrough for func go goto if import " +
				"interface map package range return select struct switch type var"},
		{labels: "rust rs", regions: []region{slashes, stars, double.long(), character},
			keywords: "as async await break const continue crate dyn else enum extern fn for if impl in let loop " +
				"match mod move mut pub ref return self Self static struct super trait type unsafe use where while"},
		{labels: "javascript js jsx mjs node typescript ts tsx",
			regions: []region{slashes, stars, double, single, quoted("`").long()},
			keywords: control + objects + "as async await const delete export from function implements in instanceof " +
				"let of readonly type typeof var void yield"},
		{labels: "c h cpp c++ cc hpp cuda objc objective-c arduino glsl", sigils: "#", regions: likeC,
			keywords: control + objects + cTypes + "auto constexpr delete extern goto inline namespace operator " +
				"override signed sizeof struct template typedef typename union unsigned using virtual volatile"},
		{labels: "java csharp cs c# dart groovy gradle solidity", sigils: "@", regions: likeC,
			keywords: control + objects + cTypes + "abstract async await boolean byte def final foreach implements " +
				"in instanceof internal namespace override package readonly record string struct throws using var " +
				"virtual"},
		{labels: "kotlin kt scala swift zig", sigils: "@", regions: likeC,
			keywords: control + objects + "const data def defer extension fn fun func guard in init is let match " +
				"object override package protocol pub self struct suspend trait val var when"},
		{labels: "php", sigils: "$", regions: []region{slashes, stars, hash, double, single},
			keywords: control + objects + "as const echo elseif fn foreach function implements match namespace " +
				"require use"},
		{labels: "ruby rb crystal elixir ex", sigils: "@$", regions: likeScript,
			keywords: "and begin break case class def defmodule defp do else elsif end ensure fn for if in module " +
				"next not or raise require rescue return self then unless until when while yield"},
		{labels: "perl pl awk", sigils: "$@", regions: likeScript,
			keywords: control + "elsif foreach function last local my next our package print sub unless use BEGIN END"},
		{labels: "r julia jl", regions: []region{hash, triple, double, apostrophe},
			keywords: "begin break else elseif end for function if import in library module next repeat return " +
				"struct using while TRUE FALSE NA"},
		{labels: "lua", regions: []region{blockComment("--[[", "]]"), dashes, double, single},
			keywords: "and break do else elseif end for function goto if in local not or repeat return then until " +
				"while"},
		{labels: "haskell hs elm lean", regions: []region{blockComment("{-", "-}"), dashes, double, character},
			keywords: "case class data def deriving do else if import in instance let module newtype of then theorem " +
				"type where"},
		{labels: "lisp clojure scheme racket elisp", joiners: "-", regions: []region{lineComment(";"), double.long()},
			keywords: "cond def define defmacro defn defun do fn if lambda let loop setq when"},
		{labels: "matlab octave", regions: []region{lineComment("%"), double, apostrophe},
			keywords: control + "elseif end function otherwise"},
		{labels: "latex tex", sigils: `\`, regions: []region{lineComment("%")}},
		{labels: "sql mysql postgresql postgres psql sqlite plsql tsql", anyCase: true,
			regions: []region{dashes, stars, single.raw(), double.raw()},
			keywords: "add all alter and as asc begin between by case column commit create default delete desc " +
				"distinct drop else end exists foreign from group having if in index inner insert into is join key " +
				"left like limit not on or order outer over partition primary references returning right select set " +
				"table then union unique update values view when where with"},
		{labels: "json jsonc json5 jsonl", regions: []region{slashes, keyOrString}},
		{labels: "yaml yml toml ini conf cfg env dotenv properties systemd nginx", keyed: true, joiners: "-.",
			regions: []region{hash, double, apostrophe}},
		{labels: "hcl terraform tf nix", keyed: true, joiners: "-", regions: []region{hash, stars, double},
			keywords: "data in inherit let locals module output provider resource variable with"},
		{labels: "dockerfile docker containerfile", sigils: "$", regions: []region{hash, double, apostrophe},
			keywords: "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN SHELL USER VOLUME WORKDIR"},
		{labels: "make makefile cmake", keyed: true, sigils: "$", joiners: "-.", regions: []region{hash, double},
			keywords: "define else endef endif ifdef ifeq ifndef ifneq include"},
		{labels: "html xml svg vue svelte", sigils: "<", joiners: "-/",
			regions: []region{blockComment("<!--", "-->"), double.raw()}},
		{labels: "css scss less", keyed: true, sigils: "@#$", joiners: "-", regions: []region{stars, double, single}},
		{labels: "diff patch", diff: true},
	}
})
