package directive

// The rules of toolgen lint, which are the options of //toolgen:nolint.
const (
	Undescribed = "undescribed"
	Alike       = "alike"
	Heavy       = "heavy"
	Unbounded   = "unbounded"
	Unhinted    = "unhinted"
	Identity    = "identity"
	Credential  = "credential"
)

var noLintSpec = kindSpec{
	kind: NoLint, places: callables | onPackage, where: "above a tool or the package clause",
	meaning: "Silences these rules of `toolgen lint`. With a value, only for the parameters that the advice names so.",
	options: []optionSpec{
		{key: Undescribed, value: flagOr(paths), meaning: "A parameter has no description"},
		{key: Alike, value: flag, meaning: "The description is nearly that of another tool"},
		{key: Heavy, value: flag, meaning: "The definition takes many tokens"},
		{key: Unbounded, value: flagOr(paths), meaning: "Nothing limits the length of a list"},
		{key: Unhinted, value: flag, meaning: "The name says that the tool destroys something, and no hint does"},
		{key: Identity, value: flagOr(paths), meaning: "The model chooses whom the call is for"},
		{key: Credential, value: flagOr(paths), meaning: "The model supplies a password or a key"},
	},
}
