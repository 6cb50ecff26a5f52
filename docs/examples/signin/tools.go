package main

import (
	"errors"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
)

//go:generate go tool toolgen

// A Clerk is who makes a call, and for which shop.
type Clerk struct{ Name, Shop string }

// Refund pays an order back.
//
//toolgen:tool requires=orders:write
//toolgen:param clerk inject
func Refund(clerk Clerk, order int) string {
	return fmt.Sprintf("%s has refunded order %d of %s", clerk.Name, order, clerk.Shop)
}

//toolgen:provide
func clerkOf(caller runtime.Caller) (Clerk, error) {
	if caller.Operator {
		return Clerk{Name: caller.Subject, Shop: "demo"}, nil
	}
	shop, ok := caller.Claims["shop"].(string)
	if !ok {
		return Clerk{}, errors.New("the token names no shop")
	}
	return Clerk{Name: caller.Subject, Shop: shop}, nil
}
