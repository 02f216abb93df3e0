//go:build !unix

package place

import "os"

func lstat(path string) fileType {
	info, err := os.Lstat(path)
	if err != nil {
		return missing
	}
	return typeOfMode(info.Mode())
}
