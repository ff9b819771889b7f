# Checkpoints for typed lines in zsh. typed.go describes what is said to nacre. Each way in drops its
# standard error, so that `set -x` shows none of this.
typeset -g __nacre_typed=@TYPED@ __nacre_runtime=@RUNTIME@ __nacre_program=@PROGRAM@
typeset -g __nacre_private= __nacre_context= __nacre_exit= __nacre_checkpoints __nacre_held

# Looks through the text $1 and the functions that it names, which it adds to the context. If something
# there may lose a file, it adds $2 to $found.
__nacre_scan() {
	local text=${${1//'>'(| )'/dev/null'}//'>&'(| )[12-]} word
	[[ $text != *'>'* ]] && (( $#text <= @LONGEST@ )) || found+=$2
	for word in ${=${text[1,@LONGEST@]}//[^[:alnum:]_.:+-]/ }; do
		case $word in
		(@LOSERS@) found+=$2 ;;
		(@EDITORS@) edits=1 ;;
		(-i*|-[^-]*i*|--in-place*) found+=${edits:+$2} ;;
		esac
		[[ $previous != git || $word == (@TAMEGIT@) ]] || found+=$2
		previous=$word
		[[ $seen != *" $word "* && $word != _* ]] && (( ${+functions[$word]} && $#seen < 200 )) || continue
		seen+="$word " text="$word () {"$'\n'"$functions[$word]"$'\n}'
		(( $#text <= @LONGEST@ )) || text=
		__nacre_context+=f$word$'\37'$text$'\36'
		__nacre_scan "$text" function
	done
}

# Reports whether a command may lose a file, and so is worth starting nacre for.
__nacre_suspect() {
	local found= previous= edits= seen=' nacre undo forget '
	__nacre_scan "$1" line
	[[ $found == *line* ]] || __nacre_context+=i$'\36'
	[[ -n $found || $__nacre_typed == unknown ]]
}

__nacre_has_odd_globs() { [[ -o globdots || -o nocaseglob || -o nullglob || -o noglob || -o shwordsplit || -o globsubst ]]; }

# An option can take the leading space from the line before preexec sees it.
__nacre_note_space() { {
	__nacre_private=
	[[ $1 != ' '* ]] || __nacre_private=1
} 2>/dev/null }

# Has nacre take the checkpoint. $1 is the line, and $3 its commands with the aliases expanded.
__nacre_before() { {
	[[ $__nacre_typed != off && -z $__nacre_private && $1 != ' '* ]] || return 0
	__nacre_context=
	if __nacre_has_odd_globs || [[ -o extendedglob && $3 == *[\^~\#]* ]]; then __nacre_context=g$'\36'; fi
	emulate -L zsh
	__nacre_suspect "$3" || return 0
	local __nacre_name __nacre_reply
	for __nacre_name in ${(u)${${${(s:$:)${:-.$3$__nacre_context}}#\{}%%[^A-Za-z0-9_]*}}; do
		[[ $__nacre_name == [A-Za-z_]* && ${(Pt)__nacre_name} != (array|association)* ]] || continue
		__nacre_context+=v$__nacre_name$'\37'${(P)__nacre_name}$'\36'
	done
	[[ -z $CDPATH ]] || __nacre_context+=c$'\36'
	__nacre_context+=w$__nacre_words$'\36'
	builtin trap - INT # for this function alone: only an interrupt can cancel the line
	__nacre_exit=130
	# zsh waits for the substitution, so that leaves nacre in the background.
	builtin unsetopt bg_nice
	builtin read -r __nacre_reply < <(NACRE_LINE=${1:-$3} NACRE_SOURCE=$3 NACRE_CONTEXT=$__nacre_context \
		"$__nacre_program" shell --checkpoint "$__nacre_runtime/$$" zsh &!)
	[[ $__nacre_reply != skip* ]] || builtin kill -INT $$
	__nacre_exit=
} 2>/dev/null }

# Tells nacre, if it is waiting, that the line has ended with status $1. No way of opening the pipes
# here can block, whatever has become of nacre.
__nacre_after() {
	[[ -p $__nacre_runtime/$$.report && -O $__nacre_runtime ]] || return 0
	emulate -L zsh -o no_multios
	local id held pipes=$__nacre_runtime/$$
	{
		builtin print -rl -- $1 ${(v)jobstates} end 1<>$pipes.ended
		IFS=' ' builtin read -r id held || command rm -f -- $pipes.ended $pipes.report
	} 3<>$pipes.report <$pipes.report 3>&-
	__nacre_checkpoints+=" $id" __nacre_held+=${held:+ $held}
}

# Prompt tools rewrite these, so this is done again at every prompt and before every command.
__nacre_attach_typed() {
	(( $precmd_functions[(I)__nacre_prompt] )) || precmd_functions=(__nacre_prompt $precmd_functions)
	(( $preexec_functions[(I)__nacre_before] )) || preexec_functions=(__nacre_before $preexec_functions)
	(( $zshaddhistory_functions[(I)__nacre_note_space] )) || zshaddhistory_functions=(__nacre_note_space $zshaddhistory_functions)
}

