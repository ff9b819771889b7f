__nacre_prompt() { {
	__nacre_after $?
	emulate -L zsh
	__nacre_attach_typed
} 2>/dev/null }

() { emulate -L zsh; __nacre_attach_typed; __nacre_add_words }
