# While an interactive zsh starts, nacre says how it becomes an assisted one, if it can. Powerlevel10k's
# instant prompt may have drawn a prompt by now, and taken the standard streams off the terminal.
if [[ -o zle && -n $TTY && -z ${__nacre_typed-} && -z ${ZSH_SCRIPT-} && $ZSH_EVAL_CONTEXT == file* ]] &&
	[[ (-t 0 && -t 1) || -n ${__p9k_instant_prompt_active-} ]]; then
	__nacre_leave() {
		[[ -n ${__p9k_instant_prompt_active-} ]] || return 0
		builtin exec <$TTY >|$TTY 2>&1
		builtin print -n '\e8\e[J\e[?2004l'
		command rm -f -- ${__p9k_instant_prompt_output-}
	}
	builtin eval "$(@PROGRAM@ init zsh --assist $$ 2>/dev/null)"
	builtin unfunction __nacre_leave
fi

