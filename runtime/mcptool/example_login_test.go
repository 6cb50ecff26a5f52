package mcptool_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// A person logs in once. From then on, Import finds and renews the tokens.
func ExampleLogin() {
	ctx := context.Background()
	crm := mcptool.Group{ID: "crm", URL: "https://crm.example/mcp", OAuth: &mcptool.OAuth{}}
	err := mcptool.Login(ctx, crm, func(address string) error {
		_, err := fmt.Println("Sign in at", address)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}

// A service needs no login.
func ExampleOAuth() {
	client := &mcptool.OAuth{ClientID: "reports", ClientSecret: os.Getenv("CRM_SECRET"), Issuer: "https://login.example"}
	crm, err := mcptool.Import(mcptool.Group{ID: "crm", URL: "https://crm.example/mcp", OAuth: client})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(crm.Close())
	// Output: <nil>
}
