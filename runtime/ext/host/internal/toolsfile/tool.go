package toolsfile

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// loadTool adds the tools of one entry under tools.
func (f *File) loadTool(entry *yamldoc.Node) {
	f.checkEntry(entry)
	rules := f.loadPolicy(entry.Get("policy"))
	source, identity := f.create(entry)
	if source == nil {
		f.incomplete = true
		return
	}
	f.closers = append(f.closers, source)
	name := entry.Get("name")
	adjust := func(original *runtime.Tool, rules policy) *runtime.Tool {
		tool := *original
		tool.Name = cmp.Or(name.String(), tool.Name)
		tool.Config = rules.over(tool.Config, f.env)
		tool.Config.CacheID = cmp.Or(tool.Config.CacheID, identity)
		return &tool
	}
	adjustMember := func(tool *runtime.Tool) *runtime.Tool { return adjust(tool, f.forMember(rules, tool.Config)) }

	if group, ok := source.(registry.Remote); ok {
		f.refuseName(entry)
		// A server's word that a tool only reads is not taken, so the file must say it.
		if rules.caches() && !onlyReads(rules.over(runtime.Config{}, f.env)) {
			f.refuseGroupCache(entry)
		}
		group.Source = &adjusted{Source: group.Source, adjust: adjustMember}
		f.addGroup(cmp.Or(entry.Get("config").Get("id"), entry), group)
		return
	}
	tools, err := source.Tools(runtime.AsOperator(context.Background()))
	if err != nil {
		f.doc.Report(entry, err)
	}
	f.noteOrigin(entry, source, tools)
	if len(tools) > 1 && f.refuseName(entry) {
		name = nil
	}
	if !f.checkCache(entry, rules, tools) {
		rules = rules.withoutCache() // so that the mistake is reported once
	}
	if len(tools) == 1 {
		f.addTool(cmp.Or(name, entry), adjust(tools[0], rules))
		return
	}
	for _, tool := range tools {
		f.addTool(cmp.Or(name, entry), adjustMember(tool))
	}
}

// checkEntry records the mistakes in an entry's own keys, and says where those belong that stand a level too high.
func (f *File) checkEntry(entry *yamldoc.Node) {
	if entry.Kind == yamldoc.String {
		f.doc.Errorf(entry, `want a mapping, as in "- type: calculator"`)
		return
	}
	t, _ := FindType(entry.Get("type").String()) // create reports it
	rest := *entry
	rest.Fields = slices.DeleteFunc(slices.Clone(entry.Fields), func(field yamldoc.Field) bool {
		var homes []string
		if key := field.Key.Text; !hasKey(toolSpecSchema(), key) {
			if hasKey(t.ConfigSchema, key) {
				homes = append(homes, "config")
			}
			if hasKey(policySchema(), key) {
				homes = append(homes, "policy")
			}
		}
		if homes != nil {
			f.doc.Errorf(field.Key, "%s belongs under %s", field.Key.Text, strings.Join(homes, " or "))
		}
		return homes != nil
	})
	yamldoc.Decode(f.doc, &rest, toolSpecSchema(), toolSpecFromJSON)
}

func (f *File) refuseName(entry *yamldoc.Node) bool {
	if entry.Get("name").String() == "" {
		return false
	}
	f.doc.Errorf(entry.Key("name"), "name is for one tool, and this is a group; its tools are named after config.id")
	return true
}

func (f *File) loadPolicy(node *yamldoc.Node) policy {
	if node == nil || node.Kind == yamldoc.Null {
		return policy{}
	}
	for _, field := range node.Fields {
		if field.Value.Kind == yamldoc.Null && hasKey(policySchema(), field.Key.Text) { // "approval:" must not mean none
			f.doc.Errorf(field.Key, "%s needs a value", field.Key.Text)
		}
	}
	rules, ok := yamldoc.Decode(f.doc, node, policySchema(), policyFromJSON)
	if !ok {
		return policy{}
	}
	return rules
}

// create returns the entry's source, or nil after a mistake. The identity is the same for the same
// configuration in every process, so that a cache on disk serves the next run.
func (f *File) create(entry *yamldoc.Node) (source runtime.Source, identity string) {
	kind, node := entry.Get("type").String(), entry.Get("config")
	if kind == "" {
		return nil, ""
	}
	t, err := FindType(kind)
	if err != nil {
		f.doc.Report(entry.Get("type"), err)
		return nil, ""
	}
	data := node.JSON(t.ConfigSchema)
	var config map[string]any
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if dec.Decode(&config) != nil {
		return nil, "" // it is no mapping, which toolSpec has said
	}
	source, err = registry.Default.Create(f.env, kind, config)
	if err != nil {
		f.doc.Report(cmp.Or(node, entry), cmp.Or(errors.Unwrap(err), err))
		return nil, ""
	}
	return source, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", kind, f.env.Dir, data)))
}

// adjusted is a source under an entry's policy.
type adjusted struct {
	runtime.Source
	adjust func(*runtime.Tool) *runtime.Tool

	mu     sync.Mutex
	copies map[*runtime.Tool]*runtime.Tool
}

func (a *adjusted) Tools(ctx context.Context) ([]*runtime.Tool, error) {
	originals, err := a.Source.Tools(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	tools, copies := make([]*runtime.Tool, len(originals)), make(map[*runtime.Tool]*runtime.Tool, len(originals))
	for i, original := range originals {
		if tools[i] = a.copies[original]; tools[i] == nil {
			tools[i] = a.adjust(original)
		}
		copies[original] = tools[i]
	}
	a.copies = copies
	return tools, err
}
