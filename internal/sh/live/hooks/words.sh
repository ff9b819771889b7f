# Adds two words for the prompt, unless they mean something already.
__nacre_add_words() {
	__nacre_words=
	[[ $__nacre_typed != off ]] || return 0
	if ! builtin type undo >/dev/null 2>&1; then
		__nacre_words+=' undo'
		function undo { NACRE_CHECKPOINTS=${__nacre_checkpoints-} "$__nacre_program" undo "$@"; }
	fi
	if ! builtin type forget >/dev/null 2>&1; then
		__nacre_words+=' forget'
		function forget { __nacre_forget; }
	fi
}

__nacre_forget() {
	local id held=${__nacre_held-}
	[[ -n $held ]] || { builtin echo @NOTHINGHELD@ >&2; return 1; }
	__nacre_held=
	builtin eval "for id in $held; do \"\$__nacre_program\" undo --forget --yes \$id; done"
}

