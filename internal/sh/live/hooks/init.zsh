__nacre_recall() { __nacre_last="1 ${history[$((HISTCMD - 1))]-}"; }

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
