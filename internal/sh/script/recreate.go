package script

// Recreate returns lines of code that give a new instance of the shell this definition of name.
func (d Definition) Recreate(shell, name string) string {
	code := d.Function + "\n"
	if d.Alias != "" {
		code += "alias " + Quote(shell, name+"="+d.Alias) + "\n"
	}
	if shell == "bash" {
		code += "shopt -s expand_aliases\n"
	}
	return code
}
