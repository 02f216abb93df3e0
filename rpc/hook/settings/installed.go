package settings

import (
	"fmt"
	"os/exec"
	"strings"

	"permit-rpc/schema"
)

// Installed lists the hooks in the user's and the project's settings, each with what keeps it from working.
func (p Places) Installed(self string) []schema.InstalledHook {
	hooks := []schema.InstalledHook{}
	for _, host := range Hosts() {
		files := []File{p.File(host, false)}
		if project := p.File(host, true); project.Path != files[0].Path {
			files = append(files, project)
		}
		if host == "claude" {
			local := p.File(host, true)
			local.Path = strings.TrimSuffix(local.Path, ".json") + ".local.json"
			files = append(files, local)
		}
		for _, file := range files {
			if hook, found := file.Inspect(self); found {
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

// Inspect describes the hook in this file, if there is one.
func (f File) Inspect(self string) (hook schema.InstalledHook, found bool) {
	hook = schema.InstalledHook{Host: f.Host, Project: f.Project, File: f.Path}
	_, d, err := f.read()
	if err != nil {
		return hook, false
	}
	for _, event := range f.layout.events {
		handlers := f.handlersIn(arrayIn(find(objectIn(find(d.top, "hooks")), event.name)), self)
		if len(handlers) == 0 {
			hook.Problem = "it is missing for " + event.name
		}
		for _, handler := range handlers {
			found, hook.Command = true, handler.line
			if problem := f.problemWith(handler); problem != "" {
				hook.Problem = problem
			}
		}
	}
	if textIn(find(d.top, "disableAllHooks")) == "true" || textIn(find(objectIn(find(d.top, "hooksConfig")), "enabled")) == "false" {
		hook.Problem = "this file switches all hooks off"
	}
	return hook, found
}

func (f File) problemWith(h handler) string {
	if _, err := exec.LookPath(h.Program); h.plain && err != nil {
		return fmt.Sprintf("its program %s cannot be found", h.Program)
	}
	if closed := f.layout.failClosed; closed.name != "" && textIn(find(h.object, closed.name)) != fmt.Sprint(closed.value) {
		return fmt.Sprintf("%s is not %v, so a call runs if the hook fails", closed.name, closed.value)
	}
	return ""
}
