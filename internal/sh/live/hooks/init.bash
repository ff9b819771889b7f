__nacre_recall() { __nacre_last=$(HISTTIMEFORMAT= builtin history 2); }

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
