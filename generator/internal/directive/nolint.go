package directive

import "strings"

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
	meaning: "Silences these rules of `toolgen lint`. With a value, it silences a rule only for those parameters, named as the advice names them.",
	example: `//toolgen:tool destructive
//toolgen:nolint unbounded=ids
func DeleteDrafts(ids []int) error`,
	options: []optionSpec{
		{key: Undescribed, value: flagOr(paths), meaning: "A parameter has no comment, and neither has its type. Enums and the fields inside a parameter need none", example: "city"},
		{key: Alike, value: flag, meaning: "Two tools of a package have nearly the same description"},
		{key: Heavy, value: flag, meaning: "The definition takes more than about 1,500 tokens, and the tool is not `deferred`"},
		{key: Unbounded, value: flagOr(paths), meaning: "A tool that lists or searches returns a slice and has no parameter such as `limit`, " +
			"or a `destructive` tool takes a list with no `maxlen`", example: "ids"},
		{key: Unhinted, value: flag, meaning: "The name is like `DeleteUser` or `RevokeKey`, but the tool is marked neither `destructive` nor `readonly`"},
		{key: Identity, value: flagOr(paths), meaning: "The model chooses whom the call is for, through a value such as `userID`, `tenantID` or `isAdmin` at any depth", example: "user_id,filter.tenant"},
		{key: Credential, value: flagOr(paths), meaning: "The model supplies a value such as `password` or `apiKey`, at any depth", example: "password"},
	},
}

// RulesHelp returns the list of rules in "toolgen lint --help".
func RulesHelp() string {
	var b strings.Builder
	for _, rule := range noLintSpec.options {
		b.WriteString("  " + rule.key + "\n")
		writeWrapped(&b, "      ", rule.meaning+".")
	}
	return b.String()
}
