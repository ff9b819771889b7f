package change

import "strings"

// IsDerived reports whether folders of this name tend to be large and to be made by a tool.
func IsDerived(name string) bool {
	switch name {
	case "node_modules", ".venv", "venv", "target", "build", "dist", "vendor", "__pycache__", ".tox", ".gradle",
		".next", ".terraform", "Pods":
		return true
	}
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, "cache")
}
