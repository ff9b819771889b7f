# The folders in which the failures happened. A case's @ line calls these.

commit() { echo "$2" >"$1" && git add "$1" && git commit -qm "$1"; }
repo() { git init -q -b main . && commit a.txt 1 && mkdir src && commit src/app.js 1; }
remote() { repo && git init -q --bare -b main ../o.git && git remote add origin ../o.git && git push -qu origin main; }
# ahead gives the remote a commit that this repository lacks.
ahead() { git clone -q ../o.git ../c && (cd ../c && commit x x && git push -q); }

# files makes each file with its folders, or a folder if the name ends in a slash.
files() {
	for name; do
		case $name in */*) mkdir -p "${name%/*}" ;; esac
		case $name in */) ;; *) echo "line of $name" >"$name" ;; esac
	done
}

targets() { for name; do printf '%s:\n\t@true\n' "$name"; done >>Makefile; }

scripts() {
	list=
	for name; do list="$list${list:+,}\"$name\":\"true\""; done
	echo "{\"name\":\"p\",\"version\":\"1.0.0\",\"license\":\"MIT\",\"scripts\":{$list}}" >package.json
}

# crate makes a Rust package with those extra binaries.
crate() {
	mkdir -p src/bin
	printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[features]\nlogging = []\n' >Cargo.toml
	for name in ../main "$@"; do echo 'fn main() {}' >"src/bin/$name.rs"; done
}

# module makes a Go module with a program in each of those folders.
module() {
	printf 'module shop\n\ngo 1.21\n' >go.mod
	for name; do mkdir -p "$name" && printf 'package main\n\nfunc main() {}\n' >"$name/main.go"; done
}

# packed copies an archive of docs/a.txt from beside this file, so that no test needs the programs that make them.
packed() { cp "$ARCHIVES/docs.$1" "$2"; }
