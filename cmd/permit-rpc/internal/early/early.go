// Package early does two things before the binary's slowest packages start: it runs the sandbox's client, or else has another
// core map the memory that they will need. Import it for that effect.
//
// Go starts packages in the order of their paths, each as soon as its imports have. jsonschema, whose start is a quarter
// of a confined call, waits for package net, and this one does not. Were the order otherwise, only time would be lost.
package early
