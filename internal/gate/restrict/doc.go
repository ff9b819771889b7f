// Package restrict has Linux restrict a thread, and so every process that the thread starts: it gives up
// privileges, applies Landlock, and filters system calls. Previews and confined runs each have their own
// policy, and share this mechanism.
package restrict
