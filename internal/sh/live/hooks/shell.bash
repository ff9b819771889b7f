# The hooks of the assisted shell for bash. marks.go describes what they say to nacre.
__nacre_dir=@DIR@ __nacre_token=@TOKEN@ __nacre_id=0 __nacre_undo= __nacre_go= __nacre_errexit=

__nacre_mark() {
	local text=${2//%/%25}
	text=${text//$'\n'/%0A} text=${text//$'\a'/%07} text=${text//$'\e'/%1B}
	builtin printf '\e]6973;%s;%s;%s\a' "$__nacre_token" "$1" "$text" >/dev/tty
}

# Runs nacre's requests until it sends an empty one.
__nacre_serve() {
	local __nacre_line TMOUT=
	[[ -O $__nacre_dir/requests ]] || { __nacre_mark L "$2;0;$PWD"; return; }
	__nacre_mark "$1" "$2;$((++__nacre_id));$PWD"
	while IFS= builtin read -r __nacre_line <"$__nacre_dir/requests"; do
		case $__nacre_line in
		"$__nacre_id ") break ;;
		"$__nacre_id "*) { builtin eval "${__nacre_line#* }"; builtin printf '\0%s\0' "$__nacre_token"; } >|"$__nacre_dir/replies" ;;
		esac
	done
}

__nacre_prompt() {
	local __nacre_status=${__nacre_exit:-$?}
	[[ $- != *e* || $__nacre_go ]] || __nacre_errexit=1 # the user's, which is off in here and for a script
	builtin set +e
	builtin eval "$__nacre_undo"
	__nacre_undo= __nacre_exit=
	[[ ! -p $__nacre_runtime/$$.report ]] || __nacre_mark F ''
	__nacre_after "$__nacre_status"
	__nacre_ready
	if [[ ${__nacre_wait-} || (${__nacre_entered-} && $__nacre_status != 0) ]]; then
		__nacre_wait= __nacre_entered=
		__nacre_serve W "$__nacre_status"
	elif [[ ${__nacre_entered-} ]]; then
		__nacre_entered=
		__nacre_mark D "$__nacre_status;0;$PWD"
	fi
	[[ ! $__nacre_errexit || $__nacre_go ]] || { __nacre_errexit=; builtin set -e; }
}
declare -ft __nacre_prompt # so that it can see a DEBUG trap

# Prompt tools rewrite the hooks, so this is done again before every command. It returns $1.
__nacre_attach() {
	__nacre_attach_typed
	[[ ${PS0-} == *"$__nacre_token"* ]] || PS0+='\e]6973;'$__nacre_token';C;\a'
	return "${1-0}"
} 2>/dev/null

# Sets an option for one line.
__nacre_option() {
	builtin shopt -q "$1" || { builtin shopt -s "$1"; __nacre_undo+="builtin shopt -u $1; "; }
}

# Sets an alias for one line.
__nacre_alias() {
	local before=${BASH_ALIASES[$1]-}
	__nacre_undo+="builtin unalias ${1@Q} 2>/dev/null; ${before:+builtin alias ${1@Q}=${before@Q};} "
	builtin alias "$1=$2"
	__nacre_option expand_aliases
}

# Enter calls this first. A command substitution here would corrupt bash's parser.
__nacre_enter() {
	local verb
	__nacre_attach
	[[ $READLINE_LINE == *[![:space:]]* ]] || [[ ! ${__nacre_at_prompt-} ]] || return 0
	__nacre_mark E "${__nacre_at_prompt:-0}$READLINE_LINE"
	__nacre_entered=1
	__nacre_arm
	[[ ${__nacre_at_prompt-} ]] || return 0
	__nacre_at_prompt=
	case $READLINE_LINE in
	'exec bash' | 'exec zsh' | 'exec fish' | 'exec $SHELL' | 'exec "$SHELL"') __nacre_alias exec 'exec sh "$__nacre_dir/again"' ;;
	'?' | '? '* | ' ? '*)
		! builtin type '?' >/dev/null || return 0
		READLINE_LINE=${READLINE_LINE//$'\n'/ } __nacre_armed=0
		__nacre_catch '?'
		;;
	*'()'*)
		for verb in @VERBS@; do
			[[ $'\n'${READLINE_LINE# } == *$'\n'"$verb()"* ]] || continue
			[[ ${READLINE_LINE# } != "$verb()"* ]] || READLINE_LINE=${READLINE_LINE//$'\n'/ } __nacre_armed=0
			__nacre_catch "$verb"
		done
		;;
	esac
}

# The alias ends at a parenthesis or a space and makes a comment of the rest, so the line stays as it was typed.
__nacre_catch() {
	__nacre_alias "$1" '__nacre_verb "$_" #'
	__nacre_option interactive_comments
	[[ $- != *H* ]] || { builtin set +H; __nacre_undo+='builtin set -H; '; }
}

__nacre_verb() {
	__nacre_wait=1
	__nacre_mark V ''
} 2>/dev/null

__nacre_fix_key() {
	__nacre_mark K "$READLINE_LINE"
	READLINE_LINE='FIX()'
	__nacre_enter
}

__nacre_script_key() { READLINE_LINE=' __nacre_note_last 0 "$_"; builtin eval "$__nacre_go"; __nacre_attach $? "$__nacre_last"'; }

# Notes a script's last argument, which its line then leaves in $_. It returns $1.
__nacre_note_last() {
	__nacre_last=$2
	return "$1"
} 2>/dev/null

__nacre_carry() {
	__nacre_serve R "$1"
	return "$1"
} 2>/dev/null

# Takes the code to run at the next prompt, the script that it evaluates, and its text for the history.
__nacre_take() {
	__nacre_go=$1 __nacre_script=$2 __nacre_wait=1
	__nacre_option interactive_comments
	builtin history -s -- "$3"
	__nacre_ignored=${HISTIGNORE-} HISTIGNORE='*__nacre_go*'
	__nacre_undo+='HISTIGNORE=$__nacre_ignored __nacre_go= __nacre_script=; '
	[[ $- == *u* ]] || __nacre_undo+='builtin set +u; '
	builtin declare -F exit logout && return
	# An interrupt takes an interactive shell back to its prompt, from however deep in a script.
	builtin eval 'function exit { __nacre_exit=${1:-$?}; ((BASHPID == $$)) || builtin exit "$__nacre_exit"; builtin kill -INT $$; }
		function logout { exit "$@"; }'
	__nacre_undo+='builtin unset -f exit logout; '
}

__nacre_define() {
	if builtin shopt -q expand_aliases; then builtin printf '%s\0' "${BASH_ALIASES[$1]-}"; else builtin printf '\0'; fi
	builtin declare -f -- "$1"
}
__nacre_names() { builtin compgen -abk -A function; }
__nacre_history() { HISTTIMEFORMAT= builtin history "$1"; }
__nacre_quirks() {
	builtin printf '%s\0' "${CDPATH-}"
	__nacre_has_odd_globs && builtin printf globs
}

# Adds nacre's own keys to a keymap, whose bindings are listed in $2.
__nacre_bind_own() {
	local fix=@FIXKEY@
	[[ $2 != *$'\n"'"$fix"'"'* ]] || fix=
	builtin bind -m $1 -x '"\e[6973;1~": { __nacre_script_key "$_"; } 2>/dev/null'
	builtin bind -m $1 -x '"\e[6973;2~": ! { __nacre_fix_key "$_"; } 2>/dev/null'
	builtin bind -m $1 '"\e[6973;3~": accept-line' ${fix:+"\"$fix\": \"\\e[6973;2~\\e[6973;3~\""}
}

__nacre_install() {
	__nacre_can_set PROMPT_COMMAND PS0 || { builtin echo 'nacre: this shell is not assisted, since PROMPT_COMMAND or PS0 is read-only'; return; }
	builtin bind -q accept-line >/dev/null # which reads .inputrc, and so settles the editing mode
	__nacre_attach
	__nacre_add_words
	__nacre_mark H bash
}

