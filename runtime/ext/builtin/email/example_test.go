package email_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/email"
)

func Example() {
	mailer, err := email.New(email.Config{Host: "smtp.example.com", FromAddr: "Reports <reports@example.com>"})
	if err != nil {
		log.Fatal(err)
	}
	tool := mailer.SendEmailTool()
	tool.Config.Approval = new(true) // Nothing is sent until a person has read it.

	_, err = tool.Invoke(context.Background(), []byte(`{"to": "team@example.com", "subject": "Report", "body": "All is well."}`))
	fmt.Println(runtime.KindOf(err))
	// Output: pending
}
