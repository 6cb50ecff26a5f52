package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

func (m *machine) Requests() (requests []runtime.Request) {
	visits := slices.SortedFunc(maps.Values(m.open), func(a, b *visit) int { return cmp.Compare(a.turn, b.turn) })
	for _, v := range slices.Compact(visits) {
		requests = append(requests, v.step.Requests...)
	}
	return requests
}

func (m *machine) IsOpen(request string) bool { return m.open[request] != nil }

func (m *machine) Check(decisions []runtime.Decision) error {
	seen := map[string]bool{}
	for _, d := range decisions {
		switch {
		case m.end != nil:
			return driver.ErrEnded
		case m.open[d.ID] == nil:
			return fmt.Errorf("no open request has the id %q; %s", d.ID, nearest.Advice(d.ID, slices.Sorted(maps.Keys(m.open))))
		case seen[d.ID]:
			return fmt.Errorf("there are two decisions for %q", d.ID)
		}
		seen[d.ID] = true
	}
	return nil
}

func (m *machine) Decide(decisions []runtime.Decision) {
	var visits []*visit
	own := map[*visit][]runtime.Decision{}
	for _, d := range decisions {
		if d = d.WithoutNulls(); d.IsEmpty() {
			continue
		}
		v := m.open[d.ID]
		if own[v] == nil {
			visits = append(visits, v)
		}
		own[v] = append(own[v], d)
	}
	m.do(func() {
		for _, v := range visits {
			m.later(func() { v.wake(own[v]) })
		}
	})
}
