// Package evaltest evaluates calls for tests, with a real classifier and no store or engine.
package evaltest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"permit-rpc/classify"
	"permit-rpc/decide/internal/eval"
	"permit-rpc/schema"
)

// Grants holds a session's grants, each as "TOOL LEVEL".
type Grants []string

// Has implements eval.Grants.
func (g Grants) Has(tool, level string, savedOnly bool) bool {
	return !savedOnly && slices.Contains(g, tool+" "+level)
}

// Levels implements eval.Grants.
func (g Grants) Levels(tool string) (levels []string) {
	for _, grant := range g {
		if level, found := strings.CutPrefix(grant, tool+" "); found {
			levels = append(levels, level)
		}
	}
	return levels
}

// None implements eval.Grants.
func (g Grants) None() bool { return len(g) == 0 }

// Warnings implements eval.Grants.
func (Grants) Warnings() []string { return nil }

// Project is a temporary project and home folder. In texts, /PROJECT and /HOME stand for them.
type Project struct {
	t          *testing.T
	Root, Home string
	// Path is the PATH that commands run with.
	Path string

	ceiling *eval.Ceiling
}

// NewProject creates the folders, with a few files and credentials in each.
func NewProject(t *testing.T) *Project {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{
		"project/README.md", "project/src/main.go", "project/conf/.env", "home/notes.txt", "home/other/.env",
	} {
		path := filepath.Join(base, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte("text\n"), 0o600))
	}
	return &Project{t: t, Root: filepath.Join(base, "project"), Home: filepath.Join(base, "home"), Path: "/usr/bin:/bin"}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Expand puts the real folders into a text.
func (p *Project) Expand(text string) string {
	return strings.NewReplacer("/PROJECT", p.Root, "/HOME", p.Home).Replace(text)
}

// Policy compiles a config's keys, given without the braces around them. Every rule's source is "config:1".
func (p *Project) Policy(keys string) *eval.Policy {
	p.t.Helper()
	source := p.source(keys)
	source.Ceiling = p.ceiling
	return eval.Compile(source)
}

// Manage puts a managed policy with these keys over each config.
func (p *Project) Manage(keys string) {
	p.t.Helper()
	p.ceiling = eval.CompileCeiling(p.source(keys), "managed.json", schema.Auto)
}

func (p *Project) source(keys string) eval.Source {
	p.t.Helper()
	config := schema.Config{Mode: schema.Manual, ReadOnlyBash: true, Unmatched: schema.Ask}
	must(p.t, json.Unmarshal([]byte("{"+p.Expand(keys)+"}"), &config))
	sources := slices.Repeat([]string{"config:1"}, len(config.Rules))
	return eval.Source{Config: config, Root: p.Root, Home: p.Home, RuleSources: sources}
}

// Classifier makes the classifier for a policy.
func (p *Project) Classifier(policy *eval.Policy) *classify.Classifier {
	return classify.New(classify.Site{
		Root: p.Root, Home: p.Home, Roots: policy.Workspace, Environ: []string{"HOME=" + p.Home, "PATH=" + p.Expand(p.Path)},
		Include: policy.Places, SecretPaths: policy.Secrets, ExemptPaths: policy.NotSecrets,
	})
}

// Request classifies a shell line, in the policy's mode and with somebody to ask.
func (p *Project) Request(policy *eval.Policy, line string) *eval.Request {
	return p.request(policy, line, false)
}

func (p *Project) request(policy *eval.Policy, line string, sandbox bool) *eval.Request {
	params := schema.CheckParams{Tool: "bash", Input: map[string]any{"command": p.Expand(line)}, Sandbox: sandbox}
	return &eval.Request{
		Params: params, Call: p.Classifier(policy).Classify(params, nil), Mode: policy.Config.Mode,
		HasJudge: true, Attended: func() bool { return true },
	}
}

// Evaluate decides a shell line under a config's keys and some grants.
func (p *Project) Evaluate(keys, line string, grants ...string) *eval.Outcome {
	p.t.Helper()
	policy := p.Policy(keys)
	return eval.Evaluate(policy, p.Request(policy, line), p.grants(grants))
}

func (p *Project) grants(written []string) (expanded Grants) {
	for _, grant := range written {
		expanded = append(expanded, p.Expand(grant))
	}
	return expanded
}
