// Package signin has the tools of the tests in which callers sign in.
package signin

import (
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A User is who has signed in.
type User struct{ Name, Tenant string }

//toolgen:provide
func user(caller runtime.Caller) User {
	tenant, _ := caller.Claims["tenant"].(string)
	return User{caller.Subject, tenant}
}

// Orders lists the user's orders.
//
//toolgen:tool readonly requires=orders:read
//toolgen:param user inject
func Orders(user User) string { return fmt.Sprintf("the orders of %s at %s", user.Name, user.Tenant) }

// Refund refunds an order.
//
//toolgen:tool approval requires=orders:write
//toolgen:param user inject
func Refund(user User, order int) string { return fmt.Sprintf("%s refunded %d", user.Name, order) }
