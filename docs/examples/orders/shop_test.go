package main

import (
	"context"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func testShop(t *testing.T) *Shop {
	shop, err := openShop(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { shop.db.Close() })
	return shop
}

func TestCancelOrder(t *testing.T) {
	cancel := testShop(t).CancelOrderTool()
	user := tooltest.Provide(User("user-1"))
	approves := func() tooltest.Option { return tooltest.Decide(t, runtime.Decision{Approve: true}) }

	_ = tooltest.Fail(t, runtime.Pending, cancel, `{"id": 1}`, user)            // nobody approves
	_ = tooltest.Fail(t, runtime.Failed, cancel, `{"id": 2}`, user, approves()) // another's order
	if order := tooltest.Call[Order](t, cancel, `{"id": 1}`, user, approves()); order.Status != "cancelled" {
		t.Errorf("got %+v", order)
	}
}

func TestSupport(t *testing.T) {
	shop := testShop(t)
	support, err := newSupport(shop, tooltest.Script(tooltest.CallTools(`cancel_order {"id": 1}`), tooltest.Say("Done.")))
	if err != nil {
		t.Fatal(err)
	}
	approve := func(_ context.Context, request runtime.Request) (runtime.Decision, error) {
		return runtime.Approve(request.ID), nil
	}
	if reply, err := answer(t.Context(), support, "user-1", "Cancel the kettle.", approve); reply != "Done." {
		t.Errorf("got %q, %v", reply, err)
	}
	if order, err := shop.GetOrder(t.Context(), "user-1", 1); order.Status != "cancelled" {
		t.Errorf("got %+v, %v", order, err)
	}
}
