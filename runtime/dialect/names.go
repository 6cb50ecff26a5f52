package dialect

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// A nameRule says which names a provider accepts: ASCII letters, digits and "_", and what it adds.
// The zero rule accepts all.
type nameRule struct {
	extra       string
	max         int
	letterFirst bool   // or "_"
	reserved    string // if set, this name is the only one that is refused
}

func isLetter(c rune) bool { return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// repair returns name, or one like it that the rule accepts.
func (r nameRule) repair(name string) string {
	if r.max == 0 || r.reserved != "" && name != r.reserved {
		return name
	}
	repaired := strings.Map(func(c rune) rune {
		if isLetter(c) || '0' <= c && c <= '9' || strings.ContainsRune(r.extra, c) {
			return c
		}
		return '_'
	}, name)
	if repaired == "" || r.letterFirst && !isLetter(rune(repaired[0])) {
		repaired = "_" + repaired
	}
	if len(repaired) > r.max {
		return r.mark(repaired, name)
	}
	return repaired
}

// mark ends name with a digest of seed, which unlike a counter does not depend on the order of the names.
func (r nameRule) mark(name, seed string) string {
	digest := sha256.Sum256([]byte(seed))
	suffix := fmt.Sprintf("_%x", digest[:4])
	return name[:min(len(name), r.max-len(suffix))] + suffix
}

// assign gives each name that the rule refuses a distinct one that it accepts.
func (r nameRule) assign(names []string) renaming {
	wanted := make(map[string]int, len(names))
	for _, name := range names {
		wanted[r.repair(name)]++
	}
	m := renaming{map[string]string{}, map[string]string{}}
	for _, name := range names {
		repaired := r.repair(name)
		if repaired == name {
			continue
		}
		if wanted[repaired] > 1 {
			for wanted[repaired] > 0 {
				repaired = r.mark(repaired, name+repaired)
			}
			wanted[repaired]++
		}
		m.out[name], m.back[repaired] = repaired, name
	}
	return m
}

// A renaming holds the names that differ between the tools and the provider.
type renaming struct{ out, back map[string]string }

func (m renaming) theirs(name string) string { return cmp.Or(m.out[name], name) }

func (m renaming) ours(name string) string {
	if own, renamed := m.back[name]; renamed {
		return own
	}
	return name
}
