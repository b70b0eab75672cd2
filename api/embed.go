// Package api holds the service's interface descriptions.
package api

import _ "embed" // for the directive below

// OpenAPI describes the HTTP API.
//
//go:embed openapi.yaml
var OpenAPI []byte
