# nacre's integration for @SHELL@: eval "$(nacre init @SHELL@)"

# The function lets nacre see the last command, and act on this shell once it has finished.
function nacre {
	local __nacre_status=$? __nacre_last= __nacre_return
	case ${1-} in
	fix) __nacre_recall ;;
	do) ;;
	*) command nacre "$@"; return ;;
	esac
	__nacre_return=$(command mktemp) || return
	NACRE_CALLER=@SHELL@ NACRE_PROMPT=${PS1-} NACRE_RETURN=$__nacre_return NACRE_LAST_STATUS=$__nacre_status NACRE_HISTORY=$__nacre_last command nacre "$@"
	__nacre_status=$?
	builtin source "$__nacre_return"
	command rm -f "$__nacre_return"
	return $__nacre_status
}

