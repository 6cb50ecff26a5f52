package main

import (
	"errors"
	"os"

	"github.com/toolgen-dev/toolgen/docs/examples/existing/helpdesk"
)

//go:generate go tool toolgen

// Tenant is the customer on whose behalf the model acts.
type Tenant string

//toolgen:use helpdesk.Service.ListTickets readonly
//toolgen:param arg.TenantID inject=Tenant
//toolgen:param arg.Limit min=1 max=100 default=20
//toolgen:result omit=tenant_id,staff_note

//toolgen:use helpdesk.Service include=Close*,Reopen* approval
//toolgen:param tenantID inject=Tenant

//toolgen:provide
func service() *helpdesk.Service {
	return helpdesk.New(
		helpdesk.Ticket{ID: 1, TenantID: "acme", Subject: "The kettle leaks", Status: helpdesk.Open, StaffNote: "Out of warranty"},
		helpdesk.Ticket{ID: 2, TenantID: "globex", Subject: "A late invoice", Status: helpdesk.Open},
	)
}

//toolgen:provide
func TenantFromEnv() (Tenant, error) {
	name := os.Getenv("TENANT")
	if name == "" {
		return "", errors.New("set TENANT")
	}
	return Tenant(name), nil
}
