# nacre's integration for zsh: eval "$(nacre init zsh)"

# The function lets nacre see the last command, and act on this shell once it has finished.
function nacre {
	local __nacre_status=$? __nacre_last= __nacre_return
	case ${1-} in
	fix) __nacre_last="1 ${history[$((HISTCMD - 1))]-}" ;;
	do) ;;
	*) command nacre "$@"; return ;;
	esac
	__nacre_return=$(command mktemp) || return
	NACRE_CALLER=zsh NACRE_RETURN=$__nacre_return NACRE_LAST_STATUS=$__nacre_status NACRE_HISTORY=$__nacre_last command nacre "$@"
	__nacre_status=$?
	builtin source "$__nacre_return"
	command rm -f "$__nacre_return"
	return $__nacre_status
}

__nacre_remember() { builtin print -rs -- "$1"; }

__nacre_write() {
	local command
	[[ -n $BUFFER ]] || return 0
	zle -I
	command=$(NACRE_CALLER=zsh command nacre do --print --no-stdin -- "$BUFFER") && [[ -n $command ]] || return 0
	BUFFER=$command CURSOR=${#command}
}

if [[ -o zle && -n @WRITEKEY@ ]]; then
	zle -N __nacre_write
	for __nacre_keymap in emacs viins vicmd; do
		[[ $(bindkey -M $__nacre_keymap -- @WRITEKEY@) != *undefined-key ]] || bindkey -M $__nacre_keymap -- @WRITEKEY@ __nacre_write
	done
	unset __nacre_keymap
fi
