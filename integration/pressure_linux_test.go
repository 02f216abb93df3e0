package integration

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

func expectPeakMemoryUnder(t *testing.T, client *harness.Client, megabytes int) {
	t.Helper()
	if peak := kilobytes(client, "VmHWM:"); peak == 0 || peak > megabytes<<10 {
		t.Errorf("peak memory is %d MB, want under %d", peak>>10, megabytes)
	} else {
		t.Logf("peak memory: %d MB", peak>>10)
	}
}

func TestOversizedMessagesAreRefusedInBoundedMemory(t *testing.T) {
	t.Parallel()
	withInput := func(input string) string { return checkRequest("1", `{"tool":"x","input":`+input+`}`) }
	for _, c := range []struct {
		name, want string
		line       func() string
	}{
		{"64 MiB line", "1:-32600", func() string { return withInput(`"` + strings.Repeat("x", 64<<20) + `"`) }},
		{"64 MiB of blanks", "null:-32600", func() string { return strings.Repeat(" ", 64<<20) }},
		{"open brackets", "null:-32700", func() string { return strings.Repeat("[", 100_000) }},
		{"deep input", "1:-32600", func() string { return withInput(strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)) }},
		{"many values", "1:-32600", func() string { return withInput("[" + strings.Repeat(`{"a":0},`, 2_000_000) + "0]") }},
		{"many wrong fields", "1:-32602", func() string {
			return checkRequest("1", `{"tool":"x","paths":[`+strings.Repeat("0,", 99_000)+"0]}")
		}},
		{"endless cwd", "1:-32602", func() string {
			return checkRequest("1", `{"tool":"bash","input":"ls","cwd":"`+strings.Repeat("x/", 7<<20)+`"}`)
		}},
		{"long batch", "null:-32600", func() string { return "[" + strings.Repeat("1,", 8_000_000) + "1]" }},
		{"just within the limit", "1:ok", func() string {
			return withInput(`{"a":"` + strings.Repeat("x", 16<<20-len(withInput(`{"a":""}`))) + `"}`)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			client := harness.NewWorld(t).Serve()
			client.WriteLine(c.line())
			if got := gist(t, client.ReadLine()); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			expectVerdict(t, client.Check("ls"), "allow by read-only")
			expectPeakMemoryUnder(t, client, 150)
		})
	}
}

func TestClientThatStopsReadingMeetsBackPressure(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	client.Check("ls")
	line, sent := checkRequest("1", listing)+"\n", 0
	for ; ; sent++ {
		_ = client.Stdin.SetWriteDeadline(time.Now().Add(500 * time.Millisecond)) // pipes take deadlines
		if _, err := client.Stdin.WriteString(line); errors.Is(err, os.ErrDeadlineExceeded) {
			break
		} else if err != nil || sent > 100_000 {
			t.Fatalf("%d requests were taken with no reply read: %v", sent, err)
		}
	}
	expectPeakMemoryUnder(t, client, 50)
	for range sent {
		if reply := client.ReadLine(); gist(t, reply) != "1:ok" {
			t.Fatal(reply)
		}
	}
}

func TestTerminationDoesNotWaitForAClientThatStopsReading(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	client.WriteLine("[" + strings.Repeat("1,", 9000) + "1]") // the reply is more than a pipe holds
	if _, err := client.Stdout.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if err := client.Cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if code := client.Wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestPromptQueueIsBounded(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		calls, padding int
		want           string
	}{"many calls": {1200, 0, "deny by limit"}, "large calls": {48, 1 << 20, "deny by cancelled"}} {
		t.Run(name, func(t *testing.T) {
			client := harness.NewWorld(t).Serve("--ui", "client")
			first := sendCheck(client, "npm install")
			ask := client.Expect("prompt/ask")
			call := checkRequest("99", `{"tool":"bash","input":"make","metadata":{"a":"`+strings.Repeat("x", c.padding)+`"}}`) + "\n"
			written := make(chan error)
			go func() {
				_, err := client.Stdin.WriteString(strings.Repeat(call, c.calls) + checkRequest("100", listing) + "\n")
				written <- err
			}()
			expectReply(t, client, 99, c.want)
			expectReply(t, client, 100, "allow by read-only")
			if err := <-written; err != nil {
				t.Fatal(err)
			}
			client.Respond(ask, schema.Answer{Decision: schema.Allow})
			expectReply(t, client, first, "allow by user")
			expectPeakMemoryUnder(t, client, 150)
		})
	}
}
