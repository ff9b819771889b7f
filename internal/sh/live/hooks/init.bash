__nacre_recall() { __nacre_last=$(HISTTIMEFORMAT= builtin history 2); }

__nacre_remember() { builtin history -s -- "$1"; }

__nacre_write() {
	local command
	[[ $READLINE_LINE ]] && command=$(NACRE_CALLER=bash command nacre do --print --no-stdin -- "$READLINE_LINE") && [[ $command ]] || return 0
	READLINE_LINE=$command READLINE_POINT=${#command}
}

# Before version 4, a function cannot see or change the line. So keys put it in the history as a comment,
# and then have the shell replace a call of this with what it prints.
__nacre_written() {
	local line command
	line=$(HISTTIMEFORMAT= builtin history 1)
	line=${line#*#}
	[[ $line ]] && command=$(NACRE_CALLER=bash command nacre do --print --no-stdin -- "$line" </dev/null)
	builtin printf %s "${command:-$line}"
}

if [[ $- == *i* && @WRITEKEY@ ]] && ((BASH_VERSINFO[0] < 4)); then
	[[ $(builtin bind -m emacs -ps) == *'"'@WRITEKEY@'":'* ]] ||
		builtin bind -m emacs '"'@WRITEKEY@'": "\C-a#\C-m\"$(__nacre_written)\"\e\C-e"'
elif [[ $- == *i* && @WRITEKEY@ ]]; then
	for __nacre_keymap in emacs vi-insert vi-command; do
		[[ $(builtin bind -m $__nacre_keymap -psX) == *'"'@WRITEKEY@'":'* ]] || builtin bind -m $__nacre_keymap -x '"'@WRITEKEY@'": __nacre_write'
	done 2>/dev/null
	unset __nacre_keymap
fi
