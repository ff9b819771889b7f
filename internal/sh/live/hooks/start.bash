# Reads the files that bash would have read, had it not been given these hooks in their place.
if [[ ! @LOGIN@ ]]; then
	[[ ! -r ~/.bashrc ]] || . ~/.bashrc
else
	[[ ! -r /etc/profile ]] || . /etc/profile
	for __nacre_file in ~/.bash_profile ~/.bash_login ~/.profile; do
		[[ ! -r $__nacre_file ]] || { . "$__nacre_file"; break; }
	done
fi
