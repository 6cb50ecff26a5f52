package generator_test

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/generator/internal/sample"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// An author writes arguments by reading a schema, as a model does, and slips now and then.
// It never writes what the two verdicts may differ on: null, a repeated key, or a number past 64 bits.
type author struct {
	*rand.Rand
	root  object
	slips float64 // the chance of one at each step
}

type object = map[string]any

func newAuthor(schema any, random *rand.Rand) *author {
	return &author{Rand: random, root: schema.(object)}
}

func (a *author) arguments() []byte {
	a.slips = pick(a.Rand, 0, 0.02, 0.05, 0.2)
	return []byte(a.object(a.root, 0))
}

func (a *author) slip() bool { return a.Float64() < a.slips }

// Values on both sides of each of the sample's limits.
var (
	numbers = strings.Fields(`0 -0 1 2 3.0 5 14 15 -3 -4 95 100 1e2 1e-1 0.5 0.49 2.5 127 128 -128 -129 255 256 32767 32768
		-32769 2147483647 2147483648 4294967295 4294967296 9007199254740993 -1 25e-1 10E0`)
	texts = []string{
		"", "a", "b", "abc", "abcd", "äöü", "😀😀", "A", "a\n", "red", "Red", "low", "true", "7", "07", "-7", "7.0", "1h30m", "90", "1.5s", "s",
		"AQID", "AQI", "AQ==", "2026-03-14", "2026-02-30", "2026-03-14T15:00:00Z", "2026-03-14t15:00:00.5+01:00", "2026-03-14T15:00:00",
		"2026-03-14T5:00:00Z", "name@example.com", "name@", "https://example.com/a?b", "/a", "192.0.2.1", "192.0.2.256", "192.0.02.1",
		"2001:db8::1", "2001:db8:::1", "example.com", "-a.com", "123e4567-e89b-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000",
	}
	fitting = map[string]string{
		"date": "2026-03-14", "date-time": "2026-03-14T15:00:00Z", "email": "a@example.com", "hostname": "example.com", "ipv4": "192.0.2.1",
		"ipv6": "::1", "uri": "mailto:a@example.com", "uuid": "123E4567-e89b-12d3-a456-426614174000", "base64": "AQID",
	}
)

func (a *author) value(schema object, depth int) string {
	if ref, ok := schema["$ref"].(string); ok {
		schema = a.root["$defs"].(object)[strings.TrimPrefix(ref, "#/$defs/")].(object)
	}
	if variants, ok := schema["anyOf"].([]any); ok {
		return a.value(pick(a.Rand, variants...).(object), depth)
	}
	if schema["type"] == nil || a.slip() && a.IntN(3) == 0 {
		return pick(a.Rand, pick(a.Rand, numbers...), quote(pick(a.Rand, texts...)), "true", "[]", "[1]", "{}", `{"a":1}`)
	}
	if values, ok := schema["enum"].([]any); ok && !a.slip() {
		return quote(pick(a.Rand, values...))
	}
	switch schema["type"] {
	case "object":
		return a.object(schema, depth)
	case "array":
		items := make([]string, a.count(schema["minItems"], depth))
		for i := range items {
			items[i] = a.value(schema["items"].(object), depth+1)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case "string":
		return quote(a.text(schema))
	case "boolean":
		return pick(a.Rand, "true", "false")
	}
	if a.slip() {
		return pick(a.Rand, numbers...)
	}
	return "5"
}

func (a *author) text(schema object) string {
	if a.slip() {
		return pick(a.Rand, texts...)
	}
	for _, key := range []string{"format", "contentEncoding"} {
		if name, ok := schema[key].(string); ok {
			return fitting[name]
		}
	}
	if pattern, _ := schema["pattern"].(string); strings.Contains(pattern, "0") {
		return "0"
	}
	return "ab"
}

func (a *author) count(least any, depth int) int {
	if n, ok := least.(json.Number); ok && !a.slip() {
		count, _ := strconv.Atoi(n.String())
		return count
	}
	return a.IntN(max(1, 4-depth))
}

func (a *author) object(schema object, depth int) string {
	members := map[string]string{}
	properties, _ := schema["properties"].(object)
	required, _ := schema["required"].([]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(required, any(name)) && (!a.slip() || a.IntN(4) > 0) || a.IntN(depth*depth+2) == 0 {
			members[quote(name)] = a.value(properties[name].(object), depth+1)
		}
	}
	if values, ok := schema["additionalProperties"].(object); ok {
		for range a.count(nil, depth+1) {
			members[a.key(schema)] = a.value(values, depth+1)
		}
	} else if a.slip() {
		members[quote(pick(a.Rand, texts...))] = "1"
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		pairs = append(pairs, key+pick(a.Rand, ":", " :\n")+members[key])
	}
	a.Shuffle(len(pairs), reflect.Swapper(pairs))
	return "{" + strings.Join(pairs, ",") + "}"
}

func (a *author) key(schema object) string {
	if names, ok := schema["propertyNames"].(object); ok {
		if key := a.value(names, 0); key[0] == '"' {
			return key
		}
	}
	return quote(pick(a.Rand, texts...))
}

func quote(v any) string {
	text, _ := json.Marshal(v) // only strings and numbers come here
	return string(text)
}

// fill sets v to a random value that can be written, heedless of any rule or enum.
func fill(random *rand.Rand, v reflect.Value, depth int) {
	if depth == 0 || random.IntN(6) == 0 {
		return
	}
	if special := specialValue(random, v.Type(), depth); special != nil {
		v.Set(reflect.ValueOf(special))
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(random, v.Elem(), depth)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(random, v.Field(i), depth-1)
		}
	case reflect.Slice, reflect.Array:
		if n := random.IntN(3); v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			fill(random, v.Index(i), depth-1)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range random.IntN(3) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(random, key, 1)
			fill(random, value, depth-1)
			v.SetMapIndex(key, value)
		}
	default:
		fillBasic(random, v)
	}
}

func fillBasic(random *rand.Rand, v reflect.Value) {
	switch {
	case v.CanInt():
		v.SetInt(pick(random, 1, -1, math.MinInt64, int64(random.Uint64())))
	case v.CanUint():
		v.SetUint(pick(random, 1, math.MaxUint64, random.Uint64()))
	case v.CanFloat():
		v.SetFloat(random.NormFloat64() * math.Pow10(random.IntN(70)-35))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.SetString(pick(random, texts...) + pick(random, "", "\x00\x1f", `"\`, "\xff", "<\u2028>"))
	}
}

func specialValue(random *rand.Rand, t reflect.Type, depth int) any {
	switch t {
	case reflect.TypeFor[time.Time]():
		return time.Unix(random.Int64N(1<<33), random.Int64N(1e9)).In(time.FixedZone("", 1800*random.IntN(24)))
	case reflect.TypeFor[url.URL]():
		return url.URL{Scheme: pick(random, "", "https"), Path: pick(random, texts...)}
	case reflect.TypeFor[*big.Int]():
		return new(big.Int).Lsh(big.NewInt(random.Int64()-random.Int64()), 70)
	case reflect.TypeFor[json.Number]():
		return json.Number(pick(random, numbers...))
	case reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(pick(random, "null", `{ "a": [] }`, "1"))
	case reflect.TypeFor[any]():
		return pick[any](random, "a", 1.5, []any{nil}, map[string]int{"a": 1}, sample.Circle{})
	case reflect.TypeFor[sample.Shape]():
		var group *sample.Group
		fill(random, reflect.ValueOf(&group).Elem(), depth-1)
		return pick[any](random, sample.Circle{Radius: 1}, &sample.Circle{}, group)
	}
	return nil
}
