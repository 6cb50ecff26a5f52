package columns

import (
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

func TestCalls(t *testing.T) {
	for _, test := range []struct {
		tool                  *runtime.Tool
		args, result, mistake string
	}{
		{PatchTool(), `{}`, `{}`, ""},
		{PatchTool(), `{"note":null}`, `{"note":null}`, ""},
		{PatchTool(), `{"note":""}`, `{"note":""}`, ""},
		{PatchTool(), `{"note":"long"}`, "", "at most 3 characters"},
		{DeleteTool(), `{"id":"6ba7b810-9dad-11d1-80b4-00c04fd430c8"}`, `"true false"`, ""},
		{DeleteTool(), `{}`, "", "id: required but missing"},
		{DeleteTool(), `{"id":null}`, "", "id: want a value"},
		{BookTool(), `{"booking":{"day":"2026-03-14","price":5,"ends":null},"start":"2026-03-14T15:00:00","end":"2026-03-14T16:00:00Z"}`, `"true true false true true"`, ""},
		{BookTool(), `{"booking":{"price":5}}`, "", "booking.day: required but missing"},
		{BookTool(), `{"booking":{"day":"2026-03-14"}}`, "", "booking.price: required but missing"},
		{BookTool(), `{"booking":{}}`, "", "booking.ends: required but missing"},
		{BookTool(), `{}`, "", "start: required but missing"},
		{BookTool(), `{"end":null}`, "", "end: want a value"},
		{RefundTool(), `{"amount":"0.01","fee":5}`, `"0.01"`, ""},
		{RefundTool(), `{"amount":"-5"}`, "", "amount: want at least 0.01"},
		{RefundTool(), `{"amount":"1","fee":5.01}`, "", "fee: want at most 5"},
	} {
		result, err := test.tool.Invoke(t.Context(), []byte(test.args))
		if string(result.JSON) != test.result || err != nil && (test.mistake == "" || !strings.Contains(err.Error(), test.mistake)) {
			t.Errorf("%s %s = %s, %v; want %s%s", test.tool.Name, test.args, result.JSON, err, test.result, test.mistake)
		}
	}
}
