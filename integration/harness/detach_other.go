//go:build !unix

package harness

import "os/exec"

func detach(*exec.Cmd) {}
