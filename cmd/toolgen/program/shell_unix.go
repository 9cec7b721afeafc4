//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// shellCommand returns a command that runs line, and a function that ends it with all that it has started.
//
// Launchers such as npx and go run leave the real server behind when they are killed, and this program may crash.
// So the command joins the process group of a guard, which kills that group once its input ends, for whatever reason.
func shellCommand(line string) (cmd *exec.Cmd, endAll func(), err error) {
	guard := exec.Command("sh", "-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := guard.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, nil, err
	}
	cmd = exec.Command("sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	endAll = func() {
		_ = input.Close()
		_ = guard.Wait() // it kills itself too
	}
	return cmd, endAll, nil
}
