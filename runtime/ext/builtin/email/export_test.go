package email

// UseImplicitTLS has m behave as on port 465, where a test cannot listen.
func (m *Mailer) UseImplicitTLS() { m.server.implicitTLS = true }
