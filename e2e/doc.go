// Package e2e tests the REST handler and the playground from outside: with
// kin-openapi, with a client that oapi-codegen generates, and in Chromium.
package e2e
