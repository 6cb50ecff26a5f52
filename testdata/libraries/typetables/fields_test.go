package typetables

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/testdata/libraries/protobuf/shoppb"
)

func (p *page) addStruct(fields *ast.StructType, tool *runtime.Tool) {
	for _, field := range fields.Fields.List {
		written, name := []string{p.text(field.Type)}, field.Names[0].Name
		if field.Tag != nil {
			tag := strings.Trim(field.Tag.Value, "`")
			tagged, _, _ := strings.Cut(reflect.StructTag(tag).Get("json")+reflect.StructTag(tag).Get("url"), ",")
			written, name = append(written, tag), cmp.Or(strings.TrimPrefix(tagged, "-"), name)
		}
		if field.Doc != nil && field.Doc.Text() == "" { // a directive
			written = append(written, field.Doc.List[0].Text)
		}
		note := oneLine(field.Doc, field.Comment)
		schema, required := p.property(tool, name, note)
		p.addRow("Field | Schema | Required | Notes", code(written...), schema, required, note)
	}
}

// messages gives the source of each tool's message, and the fields that the page shows.
var messages = map[string]struct {
	file    string
	message proto.Message
	fields  string
}{
	"kinds": {"kinds.proto", &shoppb.Kinds{}, "text data small large double size sizes_by_number chosen_text time duration mask empty object value list any wrapped_text"},
	"order": {"orders.proto", &shoppb.Order{}, "id sku quantity coupon card_token tags email"},
}

func (p *page) addMessage(tool *runtime.Tool) {
	sample := messages[tool.Name]
	source := read(p.t, "../protobuf/proto/shop/v1/"+sample.file)
	for name := range strings.FieldsSeq(sample.fields) {
		written := regexp.MustCompile(`\S.* ` + name + ` = \d+.*;`).FindString(source)
		key := sample.message.ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(name)).JSONName()
		schema, required := p.property(tool, key, "")
		p.addRow("Field | JSON name | Schema | Required", code(written), code(key), schema, required)
	}
}

var description = regexp.MustCompile(`,?"description":("(?:[^"\\]|\\.)*")`)

// property returns the cells for an argument's schema and for whether it is required.
// The note has a cell of its own, so it is taken out of the description.
func (p *page) property(tool *runtime.Tool, name, note string) (schema, required string) {
	var input struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	if err := json.Unmarshal(tool.InputSchema, &input); err != nil {
		p.t.Fatal(err)
	}
	if input.Properties[name] == nil {
		return "Hidden", ""
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, input.Properties[name]); err != nil {
		p.t.Fatal(err)
	}
	schema = description.ReplaceAllStringFunc(compact.String(), func(member string) string {
		quoted := description.FindStringSubmatch(member)[1]
		var text string
		_ = json.Unmarshal([]byte(quoted), &text) // the schema is valid JSON
		rest := strings.TrimSpace(strings.TrimPrefix(strings.Join(strings.Fields(text), " "), note))
		if rest == "" {
			return ""
		}
		shorter, _ := json.Marshal(rest) // a string can always be written
		return strings.Replace(member, quoted, string(shorter), 1)
	})
	if required = "No"; slices.Contains(input.Required, name) {
		required = "Yes"
	}
	return code(strings.NewReplacer(`{,`, `{`, `,"`, `, "`, `":`, `": `).Replace(schema)), required
}
