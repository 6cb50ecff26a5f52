// Package storetest holds the core's store to one behaviour in memory, in SQLite and in PostgreSQL.
package storetest
