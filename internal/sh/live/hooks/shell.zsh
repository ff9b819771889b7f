# The hooks of the assisted shell for zsh. marks.go describes what they say to nacre.
typeset -g __nacre_dir=@DIR@ __nacre_token=@TOKEN@ __nacre_id=0 __nacre_undo= __nacre_wait= __nacre_entered= __nacre_verb= __nacre_wrapped=0 __nacre_depth=0
typeset -g __nacre_zdotdir=${NACRE_ZDOTDIR-}
unset NACRE_ZDOTDIR

__nacre_text() {
	emulate -L zsh
	REPLY=$'\e]6973;'"$__nacre_token;$1;${${${${2//\%/%25}//$'\n'/%0A}//$'\a'/%07}//$'\e'/%1B}"$'\a'
}

__nacre_mark() {
	local REPLY
	__nacre_text "$@"
	builtin print -rn -- "$REPLY" >/dev/tty
}

# Runs nacre's requests until it sends an empty one.
__nacre_serve() {
	local __nacre_line
	[[ -O $__nacre_dir/requests ]] || { __nacre_mark L "$2;0;$PWD"; return; }
	__nacre_mark $1 "$2;$((++__nacre_id));$PWD"
	while IFS= builtin read -r __nacre_line <"$__nacre_dir/requests"; do
		case $__nacre_line in
		"$__nacre_id ") break ;;
		"$__nacre_id "*) { builtin eval "${__nacre_line#* }"; builtin printf '\0%s\0' $__nacre_token; } >|"$__nacre_dir/replies" || : ;;
		esac
	done
}

__nacre_carry() { {
	__nacre_serve R $1 || :
	return $1
} 2>/dev/null }

__nacre_prompt() { {
	local __nacre_status=${__nacre_exit:-$?}
	builtin eval "$__nacre_undo"
	[[ ! -p $__nacre_runtime/$$.report ]] || __nacre_mark F ''
	__nacre_after $__nacre_status
	[[ -z $__nacre_verb ]] || __nacre_mark V "$__nacre_verb"
	__nacre_undo= __nacre_exit= __nacre_verb=
	__nacre_attach
	if [[ -n $__nacre_wait || (-n $__nacre_entered && $__nacre_status != 0) ]]; then
		__nacre_wait= __nacre_entered=
		__nacre_serve W $__nacre_status || :
	elif [[ -n $__nacre_entered ]]; then
		__nacre_entered=
		__nacre_mark D "$__nacre_status;0;$PWD"
	fi
} 2>/dev/null }

__nacre_start() { {
	__nacre_entered=1
	__nacre_mark C "$1"
} 2>/dev/null }

# Prompt tools rewrite these, so this is done again around every command. It returns $1.
__nacre_attach() { {
	emulate -L zsh
	local REPLY
	__nacre_attach_typed
	(( $preexec_functions[(I)__nacre_start] )) || preexec_functions+=(__nacre_start)
	__nacre_text F ''
	[[ $PROMPT_EOL_MARK == *$__nacre_token* ]] || PROMPT_EOL_MARK="%{$REPLY%}${PROMPT_EOL_MARK-%B%S%#%s%b}"
	if [[ ${widgets[zle-line-finish]-} != user:__nacre_finish ]]; then
		zle -A zle-line-finish __nacre_finish_$((++__nacre_wrapped)) || :
		zle -N zle-line-finish __nacre_finish
	fi
	return ${1-0}
} 2>/dev/null }

# Calls the widget whose place it took. That may wrap an earlier placing of this one, hence the depth.
__nacre_finish() {
	local __nacre_next=__nacre_finish_$((__nacre_wrapped - __nacre_depth)) __nacre_depth=$((__nacre_depth + 1))
	[[ -z ${widgets[$__nacre_next]-} ]] || zle $__nacre_next -- "$@" || :
	(( __nacre_depth > 1 )) || __nacre_enter
}

__nacre_enter() {
	emulate -L zsh
	__nacre_attach
	case $CONTEXT:$BUFFER in
	cont:*) __nacre_mark E "0$BUFFER"; return ;;
	start:*[^[:space:]]*) __nacre_mark E "1$BUFFER"; __nacre_entered=1 ;;
	*) return 0 ;;
	esac
	case ${BUFFER# } in
	'exec '(bash|zsh|fish|'$SHELL'|'"$SHELL"'))
		builtin alias exec='exec sh "$__nacre_dir/again"'
		__nacre_undo+='builtin unalias exec; '
		;;
	(@VERBPATTERN@)'()'* | '?' | '? '*)
		[[ ${BUFFER# } != '?'* ]] || ! builtin whence -- '?' >/dev/null || return 0
		[[ $BUFFER == ' '* ]] || builtin print -rs -- "$BUFFER"
		__nacre_verb=$BUFFER PREDISPLAY=$BUFFER BUFFER= __nacre_wait=1
		zle -R
		;;
	*$'\n'(@VERBPATTERN@)'()'*) # in a paste, unless the lines before it leave a quote or a document open
		local before=${BUFFER%%$'\n'(@VERBPATTERN@)'()'*}
		[[ $before != *'<<'* ]] && { functions[__nacre_parsed]=$before; } 2>/dev/null && (( ${+functions[__nacre_parsed]} )) || return 0
		unfunction __nacre_parsed
		POSTDISPLAY=${BUFFER#"$before"} BUFFER=$before __nacre_verb=${POSTDISPLAY#?} __nacre_wait=1
		zle -R
		;;
	esac
}

__nacre_fix_key() {
	__nacre_mark K "$BUFFER"
	BUFFER='FIX()'
	zle accept-line
}

__nacre_keeps_history() { { [[ $1 != *__nacre_go* ]] } 2>/dev/null }

__nacre_script_key() { BUFFER=' __nacre_note_last 0 "$_"; nocorrect builtin eval "$__nacre_go"; __nacre_attach $? "$__nacre_last"'; }

# Notes a script's last argument, which its line then leaves in $_. It returns $1.
__nacre_note_last() { {
	typeset -g __nacre_last=$2
	return $1
} 2>/dev/null }

# Takes the code to run at the next prompt, the script that it evaluates, and its text for the history.
__nacre_take() {
	local keymap
	for keymap in main vicmd; do bindkey -M $keymap '\e[6973;1~' __nacre_script_key; done
	typeset -g __nacre_script=$2 __nacre_shown=$3 __nacre_wait=1
	typeset -g __nacre_go='builtin print -rs -- "$__nacre_shown"; '$1
	__nacre_undo+='__nacre_go= __nacre_script=; '
	if [[ -o errexit ]]; then __nacre_undo+='builtin setopt errexit; '; else __nacre_undo+='builtin unsetopt errexit; '; fi
	builtin unsetopt errexit
	[[ -o nounset ]] || __nacre_undo+='builtin unsetopt nounset; '
	(( ${+functions[exit]} || ${+functions[logout]} || ${+functions[bye]} )) && return
	# An interrupt takes an interactive shell back to its prompt, from however deep in a script.
	function exit logout bye { __nacre_exit=${1:-$?}; (( ZSH_SUBSHELL )) && builtin exit $__nacre_exit; builtin kill -INT $$; }
	__nacre_undo+='builtin unfunction exit logout bye; '
}

__nacre_define() {
	if [[ -o aliases ]]; then builtin printf '%s\0' "${aliases[$1]-}"; else builtin printf '\0'; fi
	builtin functions -- "$1"
}
__nacre_names() { builtin print -rl -- ${(k)aliases[@]} ${(k)builtins[@]} ${(k)reswords[@]} ${(k)functions[@]}; }
__nacre_history() { builtin fc -l -- -$1; }
__nacre_quirks() {
	builtin printf '%s\0' "${CDPATH-}"
	__nacre_has_odd_globs && builtin printf globs
	builtin printf '\0%s' ${(k)galiases[@]}
}

__nacre_install() { {
	emulate -L zsh
	local keymap bound
	zle -N __nacre_fix_key
	zle -N __nacre_script_key
	for keymap in emacs viins vicmd; do
		bindkey -M $keymap -- @FIXKEY@ >|$__nacre_dir/output && builtin read -r bound <$__nacre_dir/output || continue # with no fork
		[[ -z @FIXKEY@ || $bound != *undefined-key ]] || bindkey -M $keymap -- @FIXKEY@ __nacre_fix_key
	done
	zshaddhistory_functions+=(__nacre_keeps_history)
	__nacre_attach
	__nacre_add_words
	__nacre_mark H zsh
} 2>/dev/null }

