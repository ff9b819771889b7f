// Package keeper is the parent of a confined command: this program, started again with a [Plan]. It puts the
// command under its rules, and ends whatever that leaves running, also if nacre is killed.
//
// A keeper does its work while this package is initialised, and then exits. Go comes to it before net/http and all
// that needs that, which halves its start. An import such as path/filepath would put it after them.
package keeper
