// Package postgrestest runs flows on PostgreSQL. It is a module of its own, so that package flow's users require no pgx.
package postgrestest
