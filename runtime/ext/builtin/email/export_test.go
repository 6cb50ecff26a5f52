package email

// UseImplicitTLS has m behave as on port 465, where a test cannot listen.
func (c *Client) UseImplicitTLS() { c.server.implicitTLS = true }
