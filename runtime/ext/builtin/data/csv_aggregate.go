package data

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	maxGroups   = 100_000
	maxKeyBytes = 8 << 20
)

type group struct {
	Key string `json:"key"`
	// Absent if the group has no numbers.
	Value json.Number `json:"value,omitempty"`
}

// A total is one group's result so far.
type total struct {
	key   string
	count int64
	value apd.Decimal
}

// An aggregation folds rows into totals.
type aggregation struct {
	*table
	op              operation
	column, groupBy int // or -1
	numbers         *numbers
	number          apd.Decimal

	totals   map[string]*total
	keyBytes int

	unit       string // of the numbers so far
	counted    int
	empty      int
	notNumbers tally
	subtotals  tally
}

func (t *table) aggregate(q query) (answer, error) {
	a := &aggregation{table: t, op: q.Op, column: -1, groupBy: -1, totals: map[string]*total{}}
	var err error
	if q.Column != "" {
		if a.column, err = t.column(q.Column); err != nil {
			return answer{}, err
		}
		a.numbers = t.numbers(a.column, q.DecimalMark)
	}
	if q.GroupBy != "" {
		if a.groupBy, err = t.column(q.GroupBy); err != nil {
			return answer{}, err
		}
	}
	if err := a.addRows(); err != nil {
		return answer{}, err
	}
	if a.counted == 0 && a.notNumbers.count > 0 {
		return answer{}, runtime.Hint(fmt.Errorf("%s needs plain numbers, and the column %q has none; it holds %s",
			a.op, q.Column, strings.Join(a.notNumbers.examples, ", ")))
	}
	return a.answer(q.Limit)
}

// addRows holds back a row that looks like totals until it is clear whether it is the last.
func (a *aggregation) addRows() error {
	var held []string
	var heldLine int
	err := a.each(func(row []string) error {
		if held != nil {
			a.subtotals.add(heldLine, label(held))
			if err := a.add(heldLine, held); err != nil {
				return err
			}
			held = nil
		}
		if isTotals(row) {
			held, heldLine = slices.Clone(row), a.Line
			return nil
		}
		return a.add(a.Line, row)
	})
	if held != nil {
		a.notef("The last row looks like totals, and is left out: %.200q on line %d.", strings.Join(held, " | "), heldLine)
	}
	return err
}

var totalLabels = []string{"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totale", "totaal"}

func label(row []string) string { return cmp.Or(row...) }

// isTotals reports whether a row is such a label, and then only numbers.
func isTotals(row []string) bool {
	first := label(row)
	word := strings.TrimSuffix(first, ":")
	if !slices.ContainsFunc(totalLabels, func(l string) bool { return len(l) == len(word) && strings.EqualFold(l, word) }) {
		return false
	}
	rest := row[slices.Index(row, first)+1:]
	return label(rest) != "" && !slices.ContainsFunc(rest, func(cell string) bool { return cell != "" && !isNumeral(cell) })
}

func (a *aggregation) add(line int, row []string) error {
	t, err := a.totalOf(row)
	switch {
	case err != nil:
		return err
	case a.column >= 0 && row[a.column] == "":
		a.empty++
		return nil
	case a.op == opCount:
		t.count++
		return nil
	}
	unit, ok, err := a.numbers.parse(&a.number, row[a.column])
	if !ok {
		a.notNumbers.add(line, row[a.column])
		return err
	}
	// A currency sign is often on some rows only, but 5 and 5% are never alike.
	if unit != a.unit && a.counted > 0 && (unit != "" && a.unit != "" || unit == "%" || a.unit == "%") {
		return fmt.Errorf("%q on line %d has another unit than the numbers above it, so they cannot be taken together", row[a.column], line)
	}
	a.unit = cmp.Or(a.unit, unit)
	a.counted++
	return t.add(a.op, &a.number)
}

func (a *aggregation) totalOf(row []string) (*total, error) {
	key := ""
	if a.groupBy >= 0 {
		key = norm.NFC.String(row[a.groupBy])
	}
	t := a.totals[key]
	if t == nil {
		if a.keyBytes += len(key); len(a.totals) == maxGroups || a.keyBytes > maxKeyBytes {
			return nil, runtime.Hint(fmt.Errorf("there are more than %d groups, or their names pass 8 MiB; group by a column with fewer values", maxGroups))
		}
		t = &total{key: strings.Clone(key)}
		a.totals[t.key] = t
	}
	return t, nil
}

func (t *total) add(op operation, number *apd.Decimal) (err error) {
	t.count++
	switch {
	case op == opSum || op == opAvg:
		_, err = apd.BaseContext.Add(&t.value, &t.value, number) // which never rounds
	case t.count == 1, op == opMin && number.Cmp(&t.value) < 0, op == opMax && number.Cmp(&t.value) > 0:
		t.value.Set(number)
	}
	return err
}

func (t *total) finish(op operation) (err error) {
	const leastDigits = 16
	switch {
	case op == opCount:
		t.value.SetInt64(t.count)
	case op == opAvg && t.count > 0:
		digits := max(leastDigits, t.value.NumDigits()+2)
		_, err = apd.BaseContext.WithPrecision(uint32(digits)).Quo(&t.value, &t.value, apd.New(t.count, 0))
	}
	t.value.Reduce(&t.value)
	return err
}

func (t *total) number(op operation) json.Number {
	if t.count == 0 && op != opCount {
		return ""
	}
	return json.Number(t.value.Text('f'))
}

func (a *aggregation) answer(limit int) (answer, error) {
	a.takeNotes()
	totals := slices.Collect(maps.Values(a.totals))
	for _, t := range totals {
		if err := t.finish(a.op); err != nil {
			return answer{}, err
		}
	}
	if a.groupBy < 0 {
		return answer{Value: cmp.Or(a.totals[""], &total{}).number(a.op)}, nil
	}
	slices.SortFunc(totals, a.compare)
	a.noteLookalikes(totals)
	groups, bytes, long := []group{}, 0, false
	for _, t := range totals {
		if len(groups) == limit || bytes > maxAnswerBytes {
			a.notef("Cut after %d of %d groups.", len(groups), len(totals))
			break
		}
		g := group{clip(t.key), t.number(a.op)}
		long = long || g.Key != t.key
		groups, bytes = append(groups, g), bytes+len(g.Key)+len(g.Value)
	}
	return answer{Groups: groups, Truncated: long || len(groups) < len(totals)}, nil
}

// compare puts the groups with no numbers last.
func (a *aggregation) compare(x, y *total) int {
	byValue := y.value.Cmp(&x.value)
	if a.op == opMin {
		byValue = -byValue
	}
	return cmp.Or(cmp.Compare(min(y.count, 1), min(x.count, 1)), byValue, strings.Compare(x.key, y.key))
}

func (a *aggregation) takeNotes() {
	if len(a.totals) == 0 {
		a.notef("The file has no rows of data.")
	}
	if a.empty > 0 {
		a.notef("Empty cells, which are left out: %d.", a.empty)
	}
	if a.unit != "" {
		a.notef("The numbers are in %s.", a.unit)
	}
	a.note("Cells that are not numbers, and are left out", a.notNumbers)
	a.note("Rows that look like subtotals, but are counted", a.subtotals)
}

func (a *aggregation) noteLookalikes(totals []*total) {
	seen := map[string]*total{}
	for _, t := range totals {
		key := fold(t.key)
		if other := seen[key]; other != nil {
			a.notef("Some groups differ only in how they are typed, such as %.60q and %.60q.", other.key, t.key)
			return
		}
		seen[key] = t
	}
}
