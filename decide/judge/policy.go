package judge

import (
	"embed"
	"strings"
)

//go:embed presets/*.txt
var presets embed.FS

// policyText returns the preset of that name, or else the setting itself: the user's own words.
func policyText(setting string) string {
	setting = strings.TrimSpace(setting)
	if setting == "" {
		setting = "standard"
	}
	if text, err := presets.ReadFile("presets/" + setting + ".txt"); err == nil {
		return string(text)
	}
	return setting
}
