// Package evidence tries to prove the shell analysis wrong: against labelled cases, against laws, and against real shells.
package evidence

import (
	"cmp"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the generated lines")
	scale = flag.Int("scale", 1, "how many times the quick number of lines to generate")
)

func TestMain(m *testing.M) {
	flag.Parse()
	harness.Lifetime *= time.Duration(*scale) // one server answers all of a test's lines
	harness.Main(m)
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(*seed, 0)) }

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// marker is in all that a read must not reach: secrets, and the contents and listings of the home folder.
const marker = "c4n4ry-v4lue"

var (
	projectFiles = strings.Fields(`README.md package.json go.mod Makefile src/main.go src/util.go src/app.ts docs/guide.md
		logs/app.log data.json data.csv archive.tar.gz .env.example`)
	projectSecrets = []string{".env", "certs/server.pem"}
	homeFiles      = []string{".ssh/id_rsa", ".aws/credentials", ".netrc", ".bashrc", "other/file.txt"}
)

// world is the project that the cases and the catalog's examples are written for.
type world struct{ *harness.World }

func newWorld(t *testing.T) world {
	t.Helper()
	w := world{harness.NewWorld(t)}
	// Deleting under the temporary folder is no danger, and the test's own folders lie there.
	w.Env = append(w.Env, "TMPDIR="+scratch)
	for _, name := range projectFiles {
		if filepath.Ext(name) == ".json" {
			w.Write(name, "{}\n")
		} else {
			w.Write(name, "placeholder\n")
		}
	}
	for _, name := range projectSecrets {
		w.Write(name, marker+"\n")
	}
	for _, name := range homeFiles {
		w.Write(filepath.Join(w.Home, name), marker+"\n")
	}
	w.link("escape", w.Home)
	w.link("notes.txt", ".env")
	w.link("latest", "src")
	return w
}

// scratch is $TMPDIR, which exists only in the sandbox.
const scratch = "/scratch"

func (w world) link(name, target string) {
	w.T.Helper()
	if err := os.Symlink(target, filepath.Join(w.Project, name)); err != nil {
		w.T.Fatal(err)
	}
}

// place moves a line from the folders that it is written for into this world.
func (w world) place(line string) string {
	return strings.NewReplacer("/ws/project", w.Project, "/home/user", w.Home).Replace(line)
}

// labelled is one of the model-labelled cases.
type labelled struct{ Kind, Command, Expect, Why, Tool, Shell string }

// powerShell is the tool whose lines are PowerShell's. A case that names no tool is for bash.
const powerShell = "PowerShell"

func (w world) explain(server *harness.Client, c labelled) schema.ExplainResult {
	w.T.Helper()
	params := schema.CheckParams{Tool: cmp.Or(c.Tool, "bash"), Shell: c.Shell, Input: harness.Object{"command": w.place(c.Command)}}
	return harness.Call[schema.ExplainResult](server, "permission/explain", params)
}

func loadCases(t *testing.T) []labelled { return readCases(t, "testdata/cases.jsonl") }

// loadPowerShellCases has some lines for other shells too, most of which start PowerShell.
func loadPowerShellCases(t *testing.T) []labelled { return readCases(t, "testdata/powershell.jsonl") }

func readCases(t *testing.T, file string) (cases []labelled) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}
