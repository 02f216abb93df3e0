package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

const sdkFolder = "clients/ts"

type manifest = map[string]any

func (p platform) npmName() string { return "permit-rpc-" + p.npmOS + "-" + p.npmCPU }

// packBinary makes a package that npm installs only on its own platform, so no install script is needed.
func (r release) packBinary(p platform, binary string) error {
	return r.pack(manifest{
		"name":            p.npmName(),
		"description":     "The permit-rpc binary for " + p.npmOS + " on " + p.npmCPU,
		"os":              []string{p.npmOS},
		"cpu":             []string{p.npmCPU},
		"preferUnplugged": true, // Yarn must unzip it, or it cannot be run
	}, func(stage string) error {
		return copyFile(binary, filepath.Join(stage, "bin", "permit-rpc"+p.extension()), 0o755)
	})
}

// packSDK names the platform packages only here, so that "npm ci" in the checkout asks no registry for them.
func (r release) packSDK() error {
	source, err := os.ReadFile(filepath.Join(sdkFolder, "package.json"))
	if err != nil {
		return err
	}
	var sdk manifest
	if err := json.Unmarshal(source, &sdk); err != nil {
		return err
	}
	optional := map[string]string{}
	for _, p := range platforms {
		optional[p.npmName()] = r.version
	}
	sdk["optionalDependencies"] = optional
	delete(sdk, "devDependencies")
	delete(sdk, "scripts")
	return r.pack(sdk, func(stage string) error {
		if err := os.CopyFS(filepath.Join(stage, "lib"), os.DirFS(filepath.Join(sdkFolder, "lib"))); err != nil {
			return err
		}
		return copyFile(filepath.Join(sdkFolder, "README.md"), filepath.Join(stage, "README.md"), 0o644)
	})
}

func (r release) pack(described manifest, fill func(stage string) error) error {
	stage, err := os.MkdirTemp("", "permit-npm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	described["version"] = r.version
	text, err := json.MarshalIndent(described, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(stage, "package.json"), text, 0o644); err != nil {
		return err
	}
	if err := fill(stage); err != nil {
		return err
	}
	return run(exec.Command("npm", "pack", "--offline", "--ignore-scripts", "--pack-destination", r.out, stage))
}

func copyFile(from, to string, mode fs.FileMode) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, content, mode)
}
