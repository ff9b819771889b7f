package script

// Customisations is what a user has made of their running shell. The zero value is a new shell.
type Customisations struct {
	// Define says what a name means there.
	Define func(name string) Definition
	// GlobalAliases are the words that zsh replaces anywhere in a command.
	GlobalAliases []string
	// OddGlobs is set if an option changes what patterns match.
	OddGlobs bool
	// SearchesForFolders is set if CDPATH is.
	SearchesForFolders bool
}

// Definition is an alias's text and a function's source, as the shell prints it. Either may be "".
type Definition struct {
	Alias, Function string
	// Unknown is set if the shell could not be asked.
	Unknown bool
}

// Exists reports whether the name has a meaning of the user's.
func (d Definition) Exists() bool { return d.Alias+d.Function != "" }
