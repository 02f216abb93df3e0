package main

import (
	"os"
	"os/signal"
	"syscall"
)

// onSignals keeps signals from ending the process while a dialog has the terminal in raw mode.
// Catching SIGPIPE turns it into a failed write.
func onSignals(interrupt, terminate func(cause error)) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
			switch received {
			case os.Interrupt:
				interrupt(errInterrupted)
			case syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP:
				terminate(errTerminated)
			}
		}
	}()
}
