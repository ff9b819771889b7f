# Stands in for one of zsh's start-up files, and reads the user's file of the same name.
if [[ -n $__nacre_zdotdir ]]; then ZDOTDIR=$__nacre_zdotdir; else unset ZDOTDIR; fi
[[ ${HISTFILE-} != "$__nacre_dir"/* ]] || HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE##*/} # the system's zshrc may have set it
[[ ! -r ${ZDOTDIR:-$HOME}/@FILE@ ]] || builtin source "${ZDOTDIR:-$HOME}/@FILE@"
if [[ @FILE@ == .zshrc ]]; then
	__nacre_install
else
	__nacre_zdotdir=${ZDOTDIR-} ZDOTDIR=$__nacre_dir
fi
