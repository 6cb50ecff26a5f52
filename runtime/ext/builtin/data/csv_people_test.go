package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

const customers = "name,city,amount\nAcme,Oslo,10.10\nBolt,Rome,20.20\n"

func TestRowsOfTotals(t *testing.T) {
	const left = "Rows of totals"
	for _, c := range []struct{ rows, args, want, note string }{
		{",,30.30\n", "", "30.3", left},
		{"Grand Total:,,30.3\n", "", "30.3", left},
		{"North,Subtotal,30.30\nCore,Bonn,5\nSouth total,,5\nDyno,Linz,1\nEcho,Graz,2\nWest total,,3\nTotal,,38.30\n", "", "38.3", "left out: 4"},
		{"Total,Paris,500\n", "", "530.3", ""},
		{"Total,,4\n", "", "34.3", ""},
		{"Total Energies,Paris,30\nCore,Bonn,1\n", "", "61.3", ""},
		{"Core,,7\n,,3\n", "", "40.3", ""},
		{"Total,,30\n", `,"totals":"suspected"`, "30.3", left},
		{"Total,,30\nTotal,,60.30\n", `,"totals":"proven"`, "60.3", "left out: 1"},
		{"Total,Paris,30.30\n", `,"totals":"none"`, "60.6", ""},
	} {
		wantAnswer(t, customers+c.rows, sum+c.args, `"value":`+c.want, c.note)
	}
	wantAnswer(t, customers+",,30.30\n", `"action":"aggregate","op":"count"`, `"value":2`, left)
	wantAnswer(t, "a;amount\nx;1.200\ny;0,5\nSumme;1.200,5\n", sum, `"value":1200.5`, left)
	for rows, line := range map[string]string{
		"Total,,30\n":                     "line 4",
		",,30.30\nCore,Bonn,5\n":          "line 4",
		"North,,30.30\nCore,Bonn,5\n":     "line 4",
		"Core,Bonn,5\nYhteensä,x,35.30\n": "line 5",
	} {
		wantRefusal(t, customers+rows, sum, line+`; set totals to "suspected"`)
	}
	wantRefusal(t, "a,amount\nTotal,3\nx,1\ny,2\n", sum, "line 2; set totals")
	wantRefusal(t, "a,amount\nx,5\nTotal,5\n", sum, "line 3; set totals")
}

func TestRowsThatMayBeSummaries(t *testing.T) {
	const two, left = "n,amount\na,10\nb,20\n", "Rows of totals"
	for _, label := range []string{"Итого", "合計", "Razem"} {
		wantAnswer(t, two+label+",30\n", sum, `"value":30`, left)
	}
	for _, rows := range []string{"-,30", "2 items,30", "Jumlah,30", "Average,15", "Total,30\nAverage,15", "Total,30\nVAT,6"} {
		wantRefusal(t, two+rows, sum, "set totals")
		wantAnswer(t, two+rows, sum+`,"totals":"suspected"`, `"value":30`, left)
	}
	for content, want := range map[string]string{two + "Total Wine,30\nc,7\n": "67", "n,amount,w\na,10,1\nb,20,2\nTotal,30,7\n": "60"} {
		wantRefusal(t, content, sum, "line 4; set totals")
		wantAnswer(t, content, sum+`,"totals":"proven"`, `"value":`+want, "")
	}
	wantAnswer(t, "day,amount\n2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n", sum, `"value":6`, "")
}

func TestDetailsAsWideAsTheTable(t *testing.T) {
	const rows, count = "n,v\na,10\nb,20\n", `"action":"aggregate","op":"count"`
	wantAnswer(t, "Account,12345\nName,Bob\n"+rows, count, `"value":2`, "header is on line 3")
	wantRefusal(t, "Name,Bob\nAccount,12345\n"+rows, count, `"n | v" below it; set header_line`)
	wantAnswer(t, "Name,Bob\nAccount,12345\n"+rows, count+`,"header_line":3`, `"value":2`, "")
}

func TestLinesAboveTheHeader(t *testing.T) {
	for _, table := range []string{"date,amount\n2024-01-05,1.5\n2024-01-06,2\n", "date,text,amount\n2024-01-05,Tea,1.5\n2024-01-06,Cake,2\n"} {
		for _, above := range []string{
			"Account,12345678\n", "Account,12345678\nHolder,A firm\nCurrency,EUR\nBranch,North\n", "Holder,A firm\nAccount,12345678\n\n",
			"Holder:,A firm,\nPeriod:,2024-01-01,2024-01-31\n", "Account,Type,Currency,Branch\n1234,Current,EUR,North\n\n",
			"# exported, by, hand\n", "# one\n#two, \"three\n\n# a; b; c; d\n", "# note,,\n", "#units,euros\n",
		} {
			wantAnswer(t, above+table, sum, `"value":3.5`, "Left out above it")
		}
	}
	for content, want := range map[string]string{
		"#,amount\n1,5\n":                  `["#","amount"]`,
		"#id,name\nx,y\n":                  `["#id","name"]`,
		"# x,y\n1,2\n":                     `["# x","y"]`,
		"#hex,name\n#ff0000,red\n":         `["#hex","name"]`,
		"a,amount\nx,n/a\ny,5\n":           `["a","amount"]`,
		"a,amount\nx,free\ny,5\n":          `["a","amount"]`,
		"a,amount\nx,1\n\ny,free\nz,5\n":   `["a","amount"]`,
		"a,amount\n\nx,free\n\ny,5\n\n":    `["a","amount"]`,
		"a,amount\nx,1\n\na,amount\nz,5\n": `["a","amount"]`,
	} {
		wantAnswer(t, content, `"action":"columns"`, `"columns":`+want, "")
	}
	wantAnswer(t, "Holder,A firm\r\nname,city\r\nx,y\r\n", `"action":"columns","header_line":2`, `"columns":["name","city"]`, "")
}

func TestDates(t *testing.T) {
	const of = `"action":"aggregate","column":"day","op":`
	for days, want := range map[string]string{
		"2024-01-05|2023-12-31|2024/2/1":                   "2023-12-31 2024-02-01",
		"01/02/2024|13/01/2024|05/12/2023":                 "2023-12-05 2024-02-01",
		"01/02/2024|1/13/24|05/12/2023":                    "2023-05-12 2024-01-13",
		"31.12.2023 18:00|02.01.2024 9:30":                 "2023-12-31T18:00:00 2024-01-02T09:30:00",
		"Jan-24|Dec-23":                                    "2023-12-01 2024-01-01",
		`5 Jan 2024|"March 3, 2023"|07-Feb-24`:             "2023-03-03 2024-02-07",
		"2024-01-01T01:00:00+02:00|2023-12-31T23:30:00.5Z": "2024-01-01T01:00:00+02:00 2023-12-31T23:30:00.5Z",
		"1/13/2024 1:00 PM|1/13/2024 11:00 am|01/01/2024":  "2024-01-01 2024-01-13T13:00:00",
	} {
		content := "day\n" + strings.ReplaceAll(days, "|", "\n")
		first, last, _ := strings.Cut(want, " ")
		wantAnswer(t, content, of+`"min"`, `"date":"`+first+`"`, "")
		wantAnswer(t, content, of+`"max"`, `"date":"`+last+`"`, "")
	}
	const unclear = "a,day\nx,01/02/2024\ny,02/01/2024\n"
	wantRefusal(t, unclear, of+`"max"`, `"01/02/2024" on line 2 may begin with the day or the month; set date_order`)
	wantAnswer(t, unclear, of+`"max","date_order":"day_first","group_by":"a"`, `"groups":[{"key":"x","date":"2024-02-01"},{"key":"y","date":"2024-01-02"}]`, "")
	wantRefusal(t, "day\n13/01/2024\n01/13/2024\n", of+`"max"`, "line 3 does not fit the order")
	wantRefusal(t, "day\n2024-01-05\n2024-02-30\n", of+`"max"`, `"2024-02-30" on line 3 is not a date`)
	wantRefusal(t, "day\n2024-01-05\n", of+`"sum"`, "not a plain number")
}

func TestAFlowGetsEveryRow(t *testing.T) {
	var content strings.Builder
	content.WriteString("key,kind,text\n")
	for i := range 1500 {
		fmt.Fprintf(&content, "k%d,a,%s\n", i, strings.Repeat("x", 1+2*i))
	}
	type answer struct {
		Rows   [][]string
		Groups []struct{ Key string }
	}
	tool := table(t, content.String())
	for _, args := range []string{`"action":"read"`, `"action":"filter","column":"kind","value":"a"`, `"action":"aggregate","op":"count","group_by":"key"`} {
		got := tooltest.Call[answer](t, calltest.Whole(tool), "{"+args+"}")
		if len(got.Rows)+len(got.Groups) != 1500 || got.Rows != nil && len(got.Rows[1499][2]) != 2999 {
			t.Errorf("%s: %d rows, %d groups", args, len(got.Rows), len(got.Groups))
		}
		if got := tooltest.Call[answer](t, calltest.Whole(tool), "{"+args+`,"limit":2}`); len(got.Rows)+len(got.Groups) != 2 {
			t.Errorf("%s, limit 2: %+v", args, got)
		}
		if got := tooltest.Call[runtime.Result](t, tool, "{"+args+"}").Partial; !strings.HasPrefix(got, "only the first 100 ") {
			t.Errorf("for a model, %s is partial by %q", args, got)
		}
	}
}
