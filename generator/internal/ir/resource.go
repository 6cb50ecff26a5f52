package ir

import "strings"

// Noun returns "tool", "resource" or "prompt".
func (t *Tool) Noun() string {
	switch {
	case t.Resource != nil:
		return "resource"
	case t.Prompt:
		return "prompt"
	}
	return "tool"
}

// ForModel reports whether t is a tool proper, and neither a resource nor a prompt.
func (t *Tool) ForModel() bool { return t.Resource == nil && !t.Prompt }

// Suffix returns the noun as it ends a generated name.
func (t *Tool) Suffix() string { return strings.ToUpper(t.Noun()[:1]) + t.Noun()[1:] }

// ListFunc names the function that returns the package's plain functions of the same kind as tool.
func (p *Package) ListFunc(tool *Tool) string {
	if tool.ForModel() {
		return p.ToolsFunc
	}
	return strings.TrimSuffix(p.ToolsFunc, "Tools") + tool.Suffix() + "s"
}
