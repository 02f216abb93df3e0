package early

import (
	"os"

	"permit-rpc/internal/sandbox/client"
)

func init() {
	if len(os.Args) == 4 && os.Args[1] == client.Subcommand {
		os.Exit(client.Run(os.Args[2], os.Args[3]))
	}
	go prefault(heapEnd())
}
