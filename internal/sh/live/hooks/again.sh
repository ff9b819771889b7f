# Starts the shell named by $1 with its hooks, in place of the one that ran `exec`.
dir=${0%/*}
case ${1##*/} in
bash) exec "$1" --rcfile "$dir/shell.bash" -i ;;
zsh) NACRE_ZDOTDIR=${ZDOTDIR-} ZDOTDIR=$dir exec "$1" -i ;;
fish) NACRE_HOOKS=$dir/shell.fish exec "$1" -C 'source $NACRE_HOOKS; set -e NACRE_HOOKS' -i ;;
esac
exec "$1"
