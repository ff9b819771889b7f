# The hooks of the assisted shell for zsh. marks.go describes what they say to nacre. This file is
# each of .zshenv, .zprofile and .zshrc, and reads the user's file of the same name.
if [[ -z ${__nacre_dir-} ]]; then
	typeset -g __nacre_dir=@DIR@ __nacre_token=@TOKEN@ __nacre_id=0 __nacre_undo= __nacre_wait= __nacre_entered= __nacre_exit= __nacre_verb=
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
		__nacre_mark $1 "$2;$((++__nacre_id));$PWD"
		while IFS= builtin read -r __nacre_line <"$__nacre_dir/requests"; do
			case $__nacre_line in
			"$__nacre_id ") break ;;
			"$__nacre_id "*) { builtin eval "${__nacre_line#* }"; builtin printf '\0%s\0' $__nacre_token; } >|"$__nacre_dir/replies" 2>/dev/null || : ;;
			esac
		done
		return $2
	}

	__nacre_prompt() {
		local __nacre_status=${__nacre_exit:-$?}
		builtin eval "$__nacre_undo"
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
	}

	__nacre_start() {
		__nacre_entered=1
		__nacre_mark C "$1"
	}

	# Prompt tools rewrite these, so this is done again around every command. It returns $1.
	__nacre_attach() {
		emulate -L zsh
		local REPLY
		(( $precmd_functions[(I)__nacre_prompt] )) || precmd_functions=(__nacre_prompt $precmd_functions)
		(( $preexec_functions[(I)__nacre_start] )) || preexec_functions+=(__nacre_start)
		__nacre_text F ''
		[[ $PROMPT_EOL_MARK == *$__nacre_token* ]] || PROMPT_EOL_MARK="%{$REPLY%}${PROMPT_EOL_MARK-%B%S%#%s%b}"
		return ${1-0}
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
		(@VERBPATTERN@)'()'*)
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

	__nacre_keeps_history() { [[ $1 != *__nacre_go* ]]; }

	# Takes a script to run at the next prompt, and its text for the history.
	__nacre_take() {
		typeset -g __nacre_script=$1 __nacre_shown=$2 __nacre_wait=1
		typeset -g __nacre_go='builtin print -rs -- "$__nacre_shown"; builtin eval "$__nacre_script"; __nacre_attach $?'
		__nacre_undo+='__nacre_go= __nacre_script=; '
		[[ -o errexit ]] || __nacre_undo+='builtin unsetopt errexit; '
		[[ -o nounset ]] || __nacre_undo+='builtin unsetopt nounset; '
		(( ${+functions[exit]} || ${+functions[logout]} || ${+functions[bye]} )) && return
		# An interrupt takes an interactive shell back to its prompt, from however deep in a script.
		function exit logout bye { __nacre_exit=${1:-$?}; (( ZSH_SUBSHELL )) && builtin exit $__nacre_exit; builtin kill -INT $$; }
		__nacre_undo+='builtin unfunction exit logout bye; '
	}

	__nacre_define() {
		builtin printf '%s\0' "${aliases[$1]-}"
		builtin functions -- "$1"
	}
	__nacre_names() { builtin print -rl -- ${(k)aliases} ${(k)builtins} ${(k)reswords} ${(k)functions}; }
	__nacre_history() { builtin fc -l -- -$1; }
	__nacre_quirks() {
		builtin printf '%s\0' "${CDPATH-}"
		[[ -o globdots || -o nocaseglob || -o nullglob || -o noglob || -o shwordsplit || -o globsubst ]] && builtin printf globs
		builtin printf '\0%s' ${(k)galiases}
	}

	__nacre_install() {
		emulate -L zsh
		local keymap
		zle -N __nacre_enter
		zle -N __nacre_fix_key
		autoload -Uz add-zle-hook-widget && add-zle-hook-widget line-finish __nacre_enter
		for keymap in emacs viins vicmd; do
			[[ -n @FIXKEY@ && $(bindkey -M $keymap -- @FIXKEY@) == *undefined-key ]] && bindkey -M $keymap -- @FIXKEY@ __nacre_fix_key
		done
		zshaddhistory_functions+=(__nacre_keeps_history)
		__nacre_attach
		__nacre_mark H zsh
	}
fi

if [[ -n $__nacre_zdotdir ]]; then ZDOTDIR=$__nacre_zdotdir; else unset ZDOTDIR; fi
[[ ${HISTFILE-} != "$__nacre_dir"/* ]] || HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE##*/} # the system's zshrc may have set it
[[ ! -r ${ZDOTDIR:-$HOME}/@FILE@ ]] || builtin source "${ZDOTDIR:-$HOME}/@FILE@"
if [[ @FILE@ == .zshrc ]]; then
	__nacre_install
else
	__nacre_zdotdir=${ZDOTDIR-} ZDOTDIR=$__nacre_dir
fi
