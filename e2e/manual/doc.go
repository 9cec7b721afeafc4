// Package manual holds the tests that keep the manual true: its Go code
// compiles, and its links lead somewhere.
package manual
