__nacre_enter() {
	__nacre_attach_typed
	__nacre_arm
	__nacre_at_prompt=
}

__nacre_prompt() {
	__nacre_after $?
	__nacre_ready
}
declare -ft __nacre_prompt # so that it can see a DEBUG trap

! { __nacre_can_set PROMPT_COMMAND PS0 && __nacre_attach_typed && __nacre_add_words; } 2>/dev/null
