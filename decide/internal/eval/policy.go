package eval

import (
	"fmt"
	"slices"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/classify/effect"
	"permit-rpc/classify/pattern"
	"permit-rpc/decide/internal/rules"
	"permit-rpc/internal/grant"
	"permit-rpc/schema"
)

// Source is a config as it was read, and the project that it is for.
type Source struct {
	Config     schema.Config
	Root, Home string
	// RuleSources is the "file:line" of each of the config's rules.
	RuleSources []string
	// Layout may be nil.
	Layout Layout
	// Broken says what could not be read that might have been a restriction.
	Broken string
	// ProjectLost says that Broken is about the project's folder, and not about a file.
	ProjectLost bool
	Warnings    []string
	// Ceiling is nil if there is no managed file.
	Ceiling *Ceiling

	// anyProject is rules.Site.AnyProject.
	anyProject bool
}

// Policy is a compiled config. It never changes, and is safe for concurrent use.
type Policy struct {
	Config     schema.Config
	Root, Home string
	// Workspace holds the resolved workspace roots.
	Workspace []string
	// Places are those beside the workspace that count.
	Places []effect.Place
	// Worktrees holds the counterparts of Root in the other worktrees that are in the workspace.
	Worktrees []string
	Layout    Layout
	// Secrets has every reading of each secrets.add pattern, and NotSecrets those of secrets.except.
	Secrets, NotSecrets []pattern.Path
	// Broken, if it is set, says why every call must ask.
	Broken      string
	ProjectLost bool
	Ceiling     *Ceiling

	warnings []string
	rules    *rules.Set
	links    *links
	// alwaysAsk has every reading of each judge.alwaysAsk pattern, and trustedAlwaysAsk those from trusted files.
	alwaysAsk, trustedAlwaysAsk []string
	// secretSources has the "file:line" of each of Secrets.
	secretSources []string
}

// Compile never fails: what it cannot compile makes the policy Broken, and the rest still denies.
func Compile(source Source) *Policy {
	p := &Policy{
		Config: source.Config, Root: source.Root, Home: source.Home, Layout: source.Layout, Ceiling: source.Ceiling,
		Broken: source.Broken, ProjectLost: source.ProjectLost, warnings: slices.Clone(source.Warnings), links: newLinks(),
	}
	if p.Ceiling != nil {
		p.warnings = append(p.warnings, p.Ceiling.warnings...)
	}
	if p.Layout == nil {
		p.Layout = oneFolder{}
	}
	resolve := p.links.resolver()
	for _, root := range p.Config.Workspace.Roots {
		if spelled := grant.SpelledPath(root, p.Root, p.Home); spelled != p.Root {
			resolve(p.Root, spelled) // for IsCurrent to watch
		}
	}
	p.Workspace = p.resolved(p.Config.Workspace.Roots)
	if len(p.Config.Workspace.Roots) == 0 {
		p.Workspace = []string{p.Root}
	}
	for _, name := range p.Config.Workspace.Include {
		p.Places = append(p.Places, effect.Place(name))
	}
	p.Workspace = append(p.Workspace, p.Layout.WorkspaceInWorktrees(p.Workspace)...)
	p.Worktrees = p.Layout.WorkspaceInWorktrees([]string{p.Root})

	site := rules.Site{
		Root: p.Root, Home: p.Home, Resolve: resolve, AnyProject: source.anyProject,
		Counterparts: p.Layout.Counterparts, MainWorktree: p.Layout.MainWorktree(),
	}
	ruleOrigins := origins(len(p.Config.Rules), source.RuleSources, p.Layout.Folders("rules"))
	set, err := rules.NewSet(p.Config.Rules, ruleOrigins, site)
	if err != nil {
		p.markBroken("a rule cannot be read", err)
	}
	p.rules = set
	for i, origin := range origins(len(p.Config.Judge.AlwaysAsk), p.Layout.Sources("judge.alwaysAsk"), nil) {
		readings := rules.CommandReadings(p.Config.Judge.AlwaysAsk[i], p.Home)
		p.alwaysAsk = append(p.alwaysAsk, readings...)
		if !p.Layout.IsUntrusted(origin.Source) {
			p.trustedAlwaysAsk = append(p.trustedAlwaysAsk, readings...)
		}
	}
	p.compileSecrets(site)
	return p
}

// resolved gives the targets of the folders that a setting opens, but for those that a link takes out of the project.
func (p *Policy) resolved(paths []string) (resolved []string) {
	for _, path := range paths {
		target := grant.ResolvePath(path, p.Root, p.Home)
		if !rules.LeadsOut(p.Root, grant.SpelledPath(path, p.Root, p.Home), target) {
			resolved = append(resolved, target)
		}
	}
	return resolved
}

func (p *Policy) compileSecrets(site rules.Site) {
	added := p.Config.Secrets.Add
	for i, origin := range origins(len(added), p.Layout.Sources("secrets.add"), p.Layout.Folders("secrets.add")) {
		for _, reading := range pattern.PathReadings(added[i]) {
			paths, err := site.CompilePath(reading, origin, false)
			if err != nil { // such as ~/keys with no home folder
				p.markBroken("secrets.add", err)
			}
			p.Secrets = append(p.Secrets, paths...)
			p.secretSources = append(p.secretSources, slices.Repeat([]string{origin.Source}, len(paths))...)
		}
	}
	for _, written := range p.Config.Secrets.Except {
		paths, _ := site.CompilePath(written, rules.Origin{}, true) // to do without one only costs a prompt
		p.NotSecrets = append(p.NotSecrets, paths...)
	}
}

// markBroken keeps the first error.
func (p *Policy) markBroken(what string, err error) {
	if p.Broken == "" {
		p.Broken = fmt.Sprintf("%s: %v", what, err)
		p.warnings = append(p.warnings, p.Broken)
	}
}

// WorkspaceRoot returns the innermost root that holds path, or "" if it is outside them all.
func (p *Policy) WorkspaceRoot(path string) (found string) {
	for _, root := range p.Workspace {
		if len(root) > len(found) && classify.Within(root, path) {
			found = root
		}
	}
	return found
}

// dangerSetting returns what the dangers setting says of a key, or "".
func (p *Policy) dangerSetting(key string) schema.Decision {
	if setting, named := p.Config.Dangers[key]; named {
		return setting
	}
	return p.Config.Dangers["*"]
}

// noUISetting returns the answer for a tool when nobody can be asked. An exact name beats a wildcard and
// a longer wildcard a shorter one. Of equals, deny wins.
func (p *Policy) noUISetting(tool rules.Tool) schema.Decision {
	for _, name := range [...]string{tool.Given, tool.Common, tool.Server} {
		if decision, named := p.Config.NoUI[name]; named && name != "" {
			return decision
		}
	}
	best, bestLength := schema.Deny, -1
	for wildcard, decision := range p.Config.NoUI {
		length := len(wildcard) - strings.Count(wildcard, "*")
		wins := length > bestLength || (length == bestLength && decision != schema.Allow)
		if wins && tool.Named(wildcard) {
			best, bestLength = decision, length
		}
	}
	return best
}
