# Checkpoints for typed lines in bash. typed.go describes what is said to nacre.
# Each way in drops its standard error, so that `set -x` shows none of this. Those that are negated are
# so for `set -e` to ignore them.
__nacre_typed=@TYPED@ __nacre_runtime=@RUNTIME@ __nacre_program=@PROGRAM@
__nacre_keymaps= __nacre_line= __nacre_armed=0 __nacre_when=([1]=armed) __nacre_trap= __nacre_prompted=

# Sets $text to a command's output, with no fork if it can.
__nacre_output() {
	text=
	if [[ -O $__nacre_runtime ]] && "$@" >|"$__nacre_runtime/$$.output"; then
		IFS= builtin read -rd '' text <"$__nacre_runtime/$$.output"
	else
		text=$("$@")
	fi
}

# A DEBUG trap, such as bash-preexec's, must not take these hooks for commands of the user's.
__nacre_guard() {
	local text
	__nacre_output builtin trap -p DEBUG
	[[ $text == "trap -- '"* && $text != *__nacre_* ]] || return 0
	builtin eval "set -- ${text#trap -- }"
	builtin trap -- 'case "${FUNCNAME[*]-}:$BASH_COMMAND" in *__nacre_*:* | *:__nacre_*) ;; *) '"$1"$'\n;; esac' DEBUG
}

# Readies the hooks for the next line.
__nacre_ready() {
	__nacre_at_prompt=1 __nacre_armed=0
	__nacre_guard
	if [[ -o vi ]]; then __nacre_bind vi-insert vi-command; else __nacre_bind emacs; fi
	[[ $- != *x* ]] || __nacre_hide_enter yes
	# bash-preexec sets its trap during the first prompt, before the guard, and so has seen this hook.
	[[ $__nacre_prompted ]] || ! builtin declare -F __bp_interactive_mode >/dev/null || __bp_interactive_mode
	__nacre_prompted=1
}
declare -ft __nacre_ready __nacre_guard __nacre_output # so that they can see that trap

__nacre_can_set() { local "$@"; }

# Prompt tools rewrite both of these, so this is done again before every command.
__nacre_attach_typed() {
	if [[ ${PROMPT_COMMAND[*]-} != *__nacre_prompt* ]]; then
		# The call has a line to itself, which is how bash-preexec knows it for a part of the prompt.
		PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]-}
		PROMPT_COMMAND+=($'! {\n__nacre_prompt\n} 2>/dev/null') __nacre_at_prompt=1
	fi
	[[ $__nacre_typed != off && ${PS0-} != *__nacre_before* ]] && builtin shopt -q promptvars || return 0
	# This forks only for a line that is armed, and disarms it, since a paste expands PS0 for each command.
	PS0='${__nacre_when[__nacre_armed]:+$({ __nacre_before; } 2>/dev/null)${__nacre_typed:0:__nacre_armed=0}}'${PS0-}
}

# Puts __nacre_enter in front of the keys that run a line. Listing a keymap is slow, so each is left
# until it is in use.
__nacre_bind() {
	local keymap text flag key own bound
	for keymap; do
		[[ $__nacre_keymaps != *$keymap* ]] || continue
		__nacre_keymaps+=$keymap bound=
		for flag in -ps -X; do
			__nacre_output builtin bind -m $keymap $flag
			bound+=$'\n'$text
			for key in m j o; do
				[[ $'\n'$text =~ $'\n''"\C-'$key'"':?([^$'\n']*) ]] || continue
				own="\\e[6973;$((36#$key))~"
				if [[ $flag == -X ]]; then builtin bind -m $keymap -x "\"$own\":${BASH_REMATCH[1]}"; else builtin bind -m $keymap "\"$own\":${BASH_REMATCH[1]}"; fi
				builtin bind -m $keymap "\"\\C-$key\": \"\\e[6973~$own\""
			done
		done
		__nacre_bind_enter $keymap
		[[ ! ${__nacre_token-} ]] || __nacre_bind_own $keymap "$bound"
	done
}

# While bash is in the middle of a quote, a document or a case, it misreads the reserved words in a key's
# command. So the braces that hide this one from `set -x` are there only for a first line, with $2.
__nacre_bind_enter() {
	local call='__nacre_enter "$_" 2>/dev/null || __nacre_pass "$_"'
	[[ ! ${2-} ]] || call="{ $call; } 2>/dev/null"
	builtin bind -m $1 -x '"\e[6973~": '"$call"
}

__nacre_pass() { :; }

# Puts those braces in if $1 is set, and otherwise takes them out.
__nacre_hide_enter() {
	local keymap
	__nacre_hidden=$1
	for keymap in emacs vi-insert vi-command; do __nacre_bind_enter $keymap "$1"; done
}

# Looks through the text $1 and the definitions of its words, which it adds to the context. If something
# there may lose a file, it adds $2 to $found. $3 is the names whose definitions led here.
__nacre_scan() {
	local text=${1//>\/dev\/null} word
	text=${text//> \/dev\/null} text=${text//>&[12-]}
	[[ $text != *'>'* ]] && ((${#text} <= @LONGEST@)) || found+=$2
	text=${text:0:@LONGEST@}
	for word in ${text//[^[:alnum:]_.:+-]/ }; do
		case $word in
		@LOSERS@) found+=$2 ;;
		@EDITORS@) edits=1 ;;
		-i* | -[!-]*i* | --in-place*) found+=${edits:+$2} ;;
		esac
		[[ $previous != git ]] || case $word in @TAMEGIT@) ;; *) found+=$2 ;; esac
		previous=$word
		[[ $3 != *" $word "* && $3 != *' '*' '*' '*' '*' '* ]] || continue
		if [[ ${BASH_ALIASES[$word]-} ]] && builtin shopt -q expand_aliases; then
			__nacre_context+=a$word$'\37'${BASH_ALIASES[$word]}$'\36'
			__nacre_scan "${BASH_ALIASES[$word]}" "$2" "$3$word "
		fi
		[[ $seen != *" $word "* && $word != _* ]] && builtin declare -F -- "$word" >/dev/null || continue
		seen+="$word "
		__nacre_output builtin declare -f -- "$word"
		((${#text} <= @LONGEST@)) || text=
		__nacre_context+=f$word$'\37'$text$'\36'
		__nacre_scan "$text" function "$3$word "
	done
}

# Reports whether the line may lose a file, and so is worth starting nacre for.
__nacre_suspect() {
	local IFS=' ' found= previous= edits= seen=' nacre undo forget '
	__nacre_context=
	__nacre_scan "$__nacre_line" line ' '
	[[ $found == *line* ]] || __nacre_context+=i$'\36'
	[[ $found || $__nacre_typed == unknown ]]
}

# Enter calls this for each line of a command.
__nacre_arm() {
	local text
	[[ ! ${__nacre_hidden-} ]] || __nacre_hide_enter ''
	if [[ ${__nacre_at_prompt-} ]]; then __nacre_line=$READLINE_LINE; else __nacre_line+=$'\n'$READLINE_LINE; fi
	[[ $__nacre_typed != off && $__nacre_line == [![:space:]]* ]] || return 0
	__nacre_recalls=
	[[ $- != *H* || $__nacre_line != *[\!^]* ]] || __nacre_recalls=1
	[[ $__nacre_recalls ]] || ((__nacre_armed)) || __nacre_suspect || return 0
	__nacre_armed=1
	# An interrupt is the only way to cancel a line from PS0, so a trap must let it through meanwhile.
	__nacre_output builtin trap -p INT
	[[ $text && $text != *__nacre_* ]] || return 0
	__nacre_trap=$text
	builtin eval "set -- ${text#trap -- }"
	[[ ! $1 ]] || builtin trap -- '[[ ! -s $__nacre_runtime/$$.deciding ]] || { builtin trap - INT; builtin kill -INT $$; }'$'\n'"$1" INT
}

__nacre_has_odd_globs() { [[ ${GLOBIGNORE-} || $- == *f* || $BASHOPTS =~ (dot|nocase|null)glob ]]; }

# Has nacre take the checkpoint. It runs in a subshell, once the whole command has been read.
__nacre_before() {
	builtin set +eu
	[[ ! $__nacre_recalls ]] || __nacre_line=$(builtin history -p -- "$__nacre_line" || builtin printf %s "$__nacre_line")
	__nacre_suspect || return 0
	local __nacre_rest=${__nacre_line:0:@LONGEST@}$__nacre_context __nacre_name __nacre_reply
	while [[ $__nacre_rest == *'$'* ]]; do
		__nacre_rest=${__nacre_rest#*'$'}
		[[ $__nacre_rest =~ ^\{?([A-Za-z_][A-Za-z0-9_]*) ]] || continue
		__nacre_name=${BASH_REMATCH[1]}
		[[ ${!__nacre_name@a} == *[aA]* ]] || __nacre_context+=v$__nacre_name$'\37'${!__nacre_name}$'\36'
	done
	! __nacre_has_odd_globs || __nacre_context+=g$'\36'
	[[ ! $CDPATH ]] || __nacre_context+=c$'\36'
	__nacre_context+=w${__nacre_words-}$'\36'
	if [[ $__nacre_trap ]]; then # which ignores the signal, or needs to be told that a verdict is awaited
		[[ $__nacre_trap != "trap -- '' "* && -O $__nacre_runtime ]] && builtin echo >|"$__nacre_runtime/$$.deciding" || __nacre_context+=n$'\36'
	fi
	IFS= builtin read -r __nacre_reply < <(NACRE_LINE=$__nacre_line NACRE_CONTEXT=$__nacre_context \
		builtin exec "$__nacre_program" shell --checkpoint "$__nacre_runtime/$$" bash)
	if [[ $__nacre_reply == skip* ]]; then
		builtin kill -INT $$
	elif [[ $__nacre_trap && -O $__nacre_runtime ]]; then
		: >|"$__nacre_runtime/$$.deciding"
	fi
}

# Tells nacre, if it is waiting, that the line has ended with status $1. No way of opening the pipes
# here can block, whatever has become of nacre.
__nacre_after() {
	local text id held both replies pipes=$__nacre_runtime/$$
	if [[ $__nacre_trap ]]; then
		__nacre_output builtin trap -p INT
		[[ $text && $text != *__nacre_* ]] || builtin eval "$__nacre_trap"
		__nacre_trap=
	fi
	[[ -p $pipes.report && -O $__nacre_runtime ]] || return 0
	command exec {both}<>"$pipes.report" {replies}<"$pipes.report" && command exec {both}>&- || return 0
	{ builtin echo "$1"; builtin jobs -p; builtin echo end; } 1<>"$pipes.ended"
	IFS=' ' TMOUT= builtin read -ru "$replies" id held || command rm -f -- "$pipes.ended" "$pipes.report"
	command exec {replies}<&-
	__nacre_checkpoints+=" ${id-}" __nacre_held+=${held:+ $held}
}

