# While an interactive bash starts, nacre says how it becomes an assisted one, if it can.
if [[ $- == *i* && -t 0 && -t 1 && ! ${__nacre_typed-} && ${BASH_SOURCE[0]-} ]] &&
	((BASH_LINENO[${#BASH_LINENO[@]} - 1] == 0 && BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
	builtin eval "$(@PROGRAM@ init bash --assist $$ 2>/dev/null)"
fi

