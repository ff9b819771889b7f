package script

// What a sourced file leaves, such as a virtual environment's "deactivate", is more than a State. For each
// shell, note remembers the names that there are, and list prints code that makes those that are new.
var definers = map[string]struct{ note, list string }{
	"bash": {
		note: `__nacre_had=" $(builtin compgen -v -A function) "`,
		list: `for __nacre_name in $(builtin compgen -v -A function); do
			[[ $__nacre_had != *[[:space:]]"$__nacre_name"[[:space:]]* ]] || continue
			case $__nacre_name in __nacre_* | BASH* | FUNCNAME | PIPESTATUS) continue ;; esac
			builtin declare -f -- "$__nacre_name" || builtin printf '%s=%q\n' "$__nacre_name" "${!__nacre_name-}"
		done`,
	},
	"zsh": {
		note: `__nacre_had=(${(k)functions} ${(k)parameters})`,
		list: `for __nacre_name in ${${(k)functions}:|__nacre_had} ${${(k)parameters}:|__nacre_had}; do
			[[ $__nacre_name != __nacre_* ]] || continue
			builtin functions -- $__nacre_name || [[ $parameters[$__nacre_name] != scalar ]] ||
				builtin print -r -- "$__nacre_name=${(Pq)__nacre_name}"
		done`,
	},
	"fish": {
		note: `set -g __nacre_had (functions -an); set -g __nacre_prompt (functions fish_prompt)`,
		list: `for name in (functions -an | string match -v '__nacre_*')
			contains -- $name $__nacre_had; or functions --no-details -- $name
		end
		set -l prompt (functions fish_prompt)
		test "$prompt" = "$__nacre_prompt"; or functions --no-details fish_prompt`,
	},
}

// KeepDefinitions returns code to go before source and code to go after it, which writes the functions and
// variables that it has made to file. prompt is the PS1 that source is to find. Only a script that reads
// another file gets any.
func (s *Shell) KeepDefinitions(source, prompt, file string) (before, after string) {
	code, isKnown := definers[s.Name]
	switch {
	case !isKnown || !s.Needs(source, State{}).ReadsFiles:
		return "", ":"
	case s.Name == "fish":
		return code.note + "; ", "begin; " + code.list + "; end > " + Quote(s.Name, file)
	}
	before = "PS1=" + Quote(s.Name, prompt) + "; " + code.note + "; "
	after = "{ " + code.list + "; builtin printf 'PS1=%q\\n' \"$PS1\"; } >| " + Quote(s.Name, file)
	return before, after
}
