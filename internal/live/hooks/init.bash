# nacre's integration for bash: eval "$(nacre init bash)"

# The function lets nacre see the last command, and act on this shell once it has finished.
function nacre {
	local __nacre_status=$? __nacre_last= __nacre_return
	case ${1-} in
	fix)
		__nacre_last=$(HISTTIMEFORMAT= builtin history 2)
		;;
	do) ;;
	*) command nacre "$@"; return ;;
	esac
	__nacre_return=$(command mktemp) || return
	NACRE_CALLER=bash NACRE_RETURN=$__nacre_return NACRE_LAST_STATUS=$__nacre_status NACRE_HISTORY=$__nacre_last command nacre "$@"
	__nacre_status=$?
	builtin source "$__nacre_return"
	command rm -f "$__nacre_return"
	return $__nacre_status
}

__nacre_remember() { builtin history -s -- "$1"; }

__nacre_write() {
	local command
	[[ $READLINE_LINE ]] && command=$(NACRE_CALLER=bash command nacre do --print --no-stdin -- "$READLINE_LINE") && [[ $command ]] || return 0
	READLINE_LINE=$command READLINE_POINT=${#command}
}

if [[ $- == *i* ]] && [[ @WRITEKEY@ ]]; then
	for __nacre_keymap in emacs vi-insert vi-command; do
		[[ $(builtin bind -m $__nacre_keymap -psX) == *'"'@WRITEKEY@'":'* ]] || builtin bind -m $__nacre_keymap -x '"'@WRITEKEY@'": __nacre_write'
	done 2>/dev/null
	unset __nacre_keymap
fi
