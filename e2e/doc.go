// Package e2e tests and times nacre as a process, on a terminal and through pipes.
package e2e
