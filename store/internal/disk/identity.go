package disk

// Identity tells one file from another that later takes its name.
type Identity struct{ device, inode uint64 }

// Lasting reports whether the system gave an identity. Where it gives none, keep no file open.
func (id Identity) Lasting() bool { return id != Identity{} }

// Identify returns the identity and size of the file at path, or zeros.
func Identify(path string) (Identity, int64) {
	current := stampOf(path)
	return current.Identity, current.size
}
