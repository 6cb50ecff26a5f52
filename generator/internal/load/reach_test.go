package load_test

import (
	"go/types"
	"strings"
	"testing"
)

func TestOnlyWhatToolsReachIsChecked(t *testing.T) {
	t.Parallel()
	r := loadArchive(t, `
-- a.go --
package m

import (
	"context"
	"net/http"
	"sync"
	"time"
)

type Store struct {
	sync.Mutex
	Client *http.Client
	names  []string
}

type In struct {
	Base
	When    time.Time
	Skipped Unreached `+"`json:\"-\"`"+`
	Inline  struct{ hidden int }
	hidden  Unreached
}

type Base struct{ ID int }
type Unreached struct{ X undefined }
type Quoted struct{ Kept int }

//toolgen:tool
//toolgen:param http_client inject
//toolgen:param q default="no inject here"
func (s *Store) Do(ctx context.Context, in In, httpClient *http.Client, q Quoted) { broken(Tools()) }

func (s *Store) Other() {}

var all = Tools()
`)
	wantTypes(t, r.build(), map[string]string{
		"Store.Do.ctx":                 "context.Context",
		"Store.Do.in.ID":               "int",
		"Store.Do.in.When.MarshalText": "func() ([]byte, error)",
		"Store.Do.in.When.IsZero":      "func() bool",
		"Store.Do.in.When.Format":      "",
		"Store.Do.in.Inline":           "struct{hidden int}",
		"Store.Do.in.Skipped":          "struct{}",
		"Store.Do.in.hidden":           "struct{}",
		"Store.Do.httpClient.Timeout":  "struct{}",
		"Store.Do.httpClient":          "*http.Client",
		"Store.Do.q.Kept":              "int",
		"Store.Client":                 "struct{}",
		"Store.names":                  "[]struct{}",
		"Store.Other":                  "",
		"Unreached":                    "",
		"all":                          "",
	})
	b := r.build()
	equal(t, nil, r.format(b.Errors(find(b, "Store.Do"))))
	equal(t, nil, r.format(b.Errors(find(b, "In"))))
	equal(t, true, b.Object(ident(b, "Do")) == find(b, "Store.Do"))
	equal(t, true, b.Object(ident(b, "Other")) == nil)
}

func TestATypeThatIsBothReceiverAndArgumentKeepsItsFields(t *testing.T) {
	t.Parallel()
	r := loadArchive(t, `
-- a.go --
package m

type Node struct{ Next *Node; Leaf Leaf }
type Leaf struct{ N int }

//toolgen:tool
func (Node) First() {}

//toolgen:tool
//toolgen:param a inject
//toolgen:param a inject=false
func Second(a Wrapper) {}

type Wrapper struct{ Nodes map[string][]Node }
`)
	wantTypes(t, r.build(), map[string]string{"Node.Next.Leaf.N": "int"})
}

func TestConstants(t *testing.T) {
	t.Parallel()
	b := loadArchive(t, `
-- a.go --
package m

import (
	"time"

	"example.com/m/dep"
)

//toolgen:tool
func F(u dep.Unit, l dep.Level, d time.Month) {}
-- dep/a.go --
package dep

import "example.com/m/words"

const First = Unit(words.Prefix + suffix)
-- dep/b.go --
package dep

type Unit string
type Level uint8

const (
	Second, Third Unit = "second", "third"
	untyped            = "untyped"
	size               = len(Second)
)

const (
	other, another = iota, undefined
	_, _
	Low Level = 1 << iota
	_
	High
	unrelated = "x"
	Top       = Level(iota + len(table))
)
-- dep/c.go --
package dep

type Scale = Unit

const suffix = "st"

var table = [...]func(){func() { broken() }, nil}
-- dep/d.go --
package dep

const Aliased Scale = "aliased"
-- dep/e.go --
package dep

const Derived = "" +
	Aliased + "!"
-- dep/f_linux.go --
package dep

const LinuxOnly Unit = "linux"
-- words/a.go --
package words

const Prefix = "fir"
`).build()
	equal(t, []string{`First="first"`, `Second="second"`, `Third="third"`, `Aliased="aliased"`, `Derived="aliased!"`}, constants(b, "F.u"))
	equal(t, []string{"Low=4", "High=16", "Top=8"}, constants(b, "F.l"))
	equal(t, "December=12", constants(b, "F.d")[11])
}

func TestMethodsThatOtherDeclarationsNeed(t *testing.T) {
	t.Parallel()
	r := loadArchive(t, `
-- a.go --
package m

import "example.com/m/dep"

//toolgen:tool guard=Check approval="Risky"
func (s *Store) Get(p dep.Page[dep.Item], id dep.ID) {}

type Store struct{ base }
type base struct{}

func (base) Check(id dep.ID) error { return nil }
func Risky() bool                  { return true }

type Searcher interface {
	//toolgen:tool
	Search(q Query)
	Close()
}
type Query struct{ Text string }

//toolgen:provide
func NewIndex() *Index { return nil }

type Index struct{ Query Query }

func (*Index) Search(Query) {}
func (*Index) Close()       {}
-- dep/a.go --
package dep

import "fmt"

type Page[T interface{ fmt.Stringer; Keyed }] struct{ Item T }
type Keyed interface{ Key() int }
type Item struct{ Name string }
type ID struct{ inner }
type inner [4]byte
-- dep/b.go --
package dep

func (Item) String() string { return "" }
func (i (Item)) Key() int   { return 0 }
func (p *Page[_]) IsZero() bool { return false }
-- dep/c.go --
package dep

type alias = inner
-- dep/d.go --
package dep

func (*alias) UnmarshalText([]byte) error { return nil }
`)
	b := r.build()
	wantTypes(t, b, map[string]string{
		"Store.Check":                "func(id dep.ID) error",
		"Risky":                      "func() bool",
		"Store.Get.p.Item.Name":      "string",
		"Store.Get.p.IsZero":         "func() bool",
		"Store.Get.id.UnmarshalText": "func([]byte) error",
		"Searcher.Search.q.Text":     "string",
		"Index.Query":                "struct{}",
	})
	equal(t, nil, r.format(b.Errors(find(b, "Store.Get"))))
	equal(t, true, implements(find(b, "Index"), find(b, "Searcher")))
	equal(t, true, b.Object(ident(b, "Search")) == find(b, "Searcher.Search"))
}

func implements(typ, iface types.Object) bool {
	return types.Implements(types.NewPointer(typ.Type()), iface.Type().Underlying().(*types.Interface))
}

func TestUnionInAnotherPackage(t *testing.T) {
	t.Parallel()
	b := loadArchive(t, `
-- a.go --
package m

import "example.com/m/dep"

//toolgen:tool
func F(s dep.Shape) {}
-- dep/a.go --
package dep

import "fmt"

//toolgen:union key=kind
type Shape interface {
	fmt.Stringer
	isShape()
}
-- dep/b.go --
package dep

import "time"

type Circle struct{ R float64 }
type Timed struct {
	marker
	time.Month
	Side int
}
type marker struct{}
type Named struct{ Name string }

func (*Circle) isShape()      {}
func (Circle) String() string { return "" }
func (marker) isShape()       {}
func (Named) String() string  { return "" }
`).build()
	shape := named(find(b, "F.s")).Obj()
	var variants []string
	for _, name := range shape.Pkg().Scope().Names() {
		if obj := shape.Pkg().Scope().Lookup(name); implements(obj, shape) {
			variants = append(variants, types.TypeString(obj.Type().Underlying(), (*types.Package).Name))
		}
	}
	equal(t, []string{"struct{R float64}", "struct{dep.marker; time.Month; Side int}"}, variants)
}

func TestLookup(t *testing.T) {
	t.Parallel()
	b := loadArchive(t, `
-- a.go --
package m

//toolgen:map ip.Addr decode=Parse encode=Dotted
//toolgen:map mail.Address decode=nowhere.F encode=missing
//toolgen:map ip.z0
-- b.go --
package m

import (
	"net/mail"
	ip "net/netip"
)

type Wire struct{ Text string }

func Parse(w Wire) (ip.Addr, error) { return mail.Broken }
func Dotted(ip.Addr) Wire
`).build()
	got := map[string]string{}
	want := map[string]string{
		"ip.Addr": "net/netip", "mail.Address": "net/mail", "Parse": "example.com/m", "Dotted": "example.com/m",
		"nowhere.F": "", "missing": "", "ip.Nothing": "", "ip.z0": "",
	}
	for name := range want {
		got[name] = ""
		if obj := b.Lookup(b.Files[0].Syntax.Comments[0].Pos(), name); obj != nil {
			got[name] = obj.Pkg().Path()
		}
	}
	equal(t, want, got)
	wantTypes(t, b, map[string]string{"Parse.w.Text": "string"})
}

func TestComments(t *testing.T) {
	t.Parallel()
	b := loadArchive(t, `
-- a.go --
package m

import "example.com/m/dep"

// F doc.
//
//toolgen:tool
func F(p dep.Page[dep.Unit]) {}
-- dep/a.go --
package dep

// Page doc.
type Page[T any] struct {
	// Item doc.
	Item T // Item line.
	// Embedded doc.
	*Base[T]
}

// Group doc.
type (
	Base[T any] struct{}
	// Unit doc.
	Unit string
)

// C doc.
const C Unit = "c" // C line.
`).build()
	comments := func(obj types.Object) string {
		doc, line := b.Comments(obj)
		return strings.Join(strings.Fields(doc.Text()+line.Text()), " ")
	}
	unit := named(find(b, "F.p.Item"))
	equal(t, "F doc.", comments(find(b, "F")))
	equal(t, "Page doc.", comments(named(find(b, "F.p")).Obj()))
	equal(t, "Item doc. Item line.", comments(find(b, "F.p.Item")))
	equal(t, "Embedded doc.", comments(find(b, "F.p.Base")))
	equal(t, "", comments(named(find(b, "F.p.Base")).Obj()))
	equal(t, "Unit doc.", comments(unit.Obj()))
	equal(t, "C doc. C line.", comments(b.Constants(unit)[0]))
	equal(t, "", comments(types.Universe.Lookup("error")))
	equal(t, 3, len(b.Source(unit.Obj().Pos()).Syntax.Decls))
}

func TestImportForms(t *testing.T) {
	t.Parallel()
	b := loadArchive(t, `
-- main.go --
package main

import (
	. "net/url"
	clock "time"
	"math/rand/v2"
	"unsafe"
	_ "embed"

	"example.com/m/go-odd"
)

type Alias[T any] = even.Box[T]

//toolgen:tool
func F(u URL, d clock.Duration, r rand.PCG, a Alias[int], p unsafe.Pointer) {}
-- go-odd/a.go --
package even

type Box[T any] struct{ Value T }
`).build()
	wantTypes(t, b, map[string]string{
		"F.u.Host": "string", "F.d": "time.Duration", "F.r": "rand.PCG", "F.a.Value": "int", "F.p": "unsafe.Pointer",
	})
}
