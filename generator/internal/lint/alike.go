package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// likeness finds descriptions that say the same: they have the same gist, or are long and one merely adds a word.
// A word in place of another is enough to tell two tools apart. Each tool costs a few look-ups, however many there are.
func (l *linter) likeness(tools []*ir.Tool) {
	exact, shortened := map[string]*ir.Tool{}, map[string]*ir.Tool{}
	for _, tool := range tools {
		words := gist(tool)
		key := strings.Join(words, " ")
		other := cmp.Or(exact[key], shortened[key])
		exact[key] = cmp.Or(exact[key], tool)
		for _, short := range shortenings(words) {
			other, shortened[short] = cmp.Or(other, exact[short]), cmp.Or(shortened[short], tool)
		}
		if other != nil && buildtag.Compatible(tool.Constraint, other.Constraint) && !l.silenced(directive.Alike, whole(other)) {
			l.advise(directive.Alike, whole(tool), "its description says much the same as that of %s; say when to use which", other.Name)
		}
	}
}

// shortenings returns a gist without each of its words in turn. In a short one every word counts, and a very long one is not worth the cost.
func shortenings(words []string) (all []string) {
	const fewest, most = 8, 100
	if len(words) < fewest || len(words) > most {
		return nil
	}
	for i, w := range words {
		if !slices.Contains(decisive, w) {
			all = append(all, strings.Join(slices.Concat(words[:i], words[i+1:]), " "))
		}
	}
	return all
}

var (
	word     = regexp.MustCompile(`[\pL\pN_]+`)
	filler   = strings.Fields("a an the this that its their of for in on with by and is are given specified specific particular provided certain based using function tool")
	decisive = strings.Fields("not no non never only all")
	// synonyms are the verbs that descriptions use for the same thing.
	synonyms = map[string]string{"return": "get", "retrieve": "get", "fetch": "get", "provide": "get", "compute": "calculate", "remove": "delete"}
)

// gist returns the words of a description that carry its meaning. Their order stays, as it does in "miles to metres".
func gist(tool *ir.Tool) (kept []string) {
	for _, w := range word.FindAllString(strings.ToLower(strings.TrimPrefix(tool.Description, tool.Name+" ")), -1) {
		if slices.Contains(filler, w) {
			continue
		}
		if w = strings.TrimSuffix(w, "s"); strings.HasSuffix(w, "che") {
			w = strings.TrimSuffix(w, "e")
		}
		kept = append(kept, cmp.Or(synonyms[w], w))
	}
	return kept
}
