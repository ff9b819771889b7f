if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
	builtin printf '\e]6973;%s;O;%s\a' @TOKEN@ "$BASH_VERSION" >/dev/tty
	exit
fi

