package classify

import "testing"

func ignoringProject(t *testing.T) project {
	t.Helper()
	p := newProject(t)
	p.write(t, ".gitignore", "*.pem\n")
	p.expect(t, "read", "rg KEY")
	return p
}

func TestASearchReadsIgnoreFilesAsRipgrepDoes(t *testing.T) {
	for _, each := range [][2]string{
		{".ignore", "!.env\n"}, {".ignore", "!{.env,a}\n"}, {".ignore", "!.env\t\n"},
		{".git/info/exclude", "!.env\n"}, {".gitignore", "# caf\xe9\n*.pem\n"},
	} {
		p := ignoringProject(t)
		p.write(t, each[0], each[1])
		p.expect(t, "sensitive", "rg KEY")
	}
}

func TestASearchTrustsNoIgnoreFileThatTheLineChanges(t *testing.T) {
	p := ignoringProject(t)
	for _, line := range []string{
		"echo '!.env' > .ignore; rg KEY", "rm .gitignore; rg KEY", "mv .gitignore docs/old; rg KEY",
		"echo '!.env' >> .git/info/exclude; rg KEY", "rg KEY | tee .rgignore",
	} {
		p.expect(t, "sensitive", line)
	}
	p.expect(t, "edit", "echo dist >> .gitignore; rg KEY src")
}
