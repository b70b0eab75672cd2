// Package migrations holds the schema, in one folder for each dialect.
package migrations

import "embed"

// Files holds postgres/*.sql and sqlite/*.sql, in goose's format.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
