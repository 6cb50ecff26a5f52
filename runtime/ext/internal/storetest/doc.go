// Package storetest holds the core's store to one behaviour in memory, in SQLite and in PostgreSQL.
// It is in this module because the core has no driver.
package storetest
