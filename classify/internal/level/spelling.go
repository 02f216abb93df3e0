package level

import (
	"path"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/envvar"
	"permit-rpc/classify/internal/word"
)

// allSpellings is what deny and ask rules are tested against: the command with and without each thing that could hide it.
func (f *Facts) allSpellings(text string) []string {
	spellings := slices.Clone(f.aliases)
	if len(f.words) == 0 {
		spellings = append(spellings, text)
	} else {
		spellings = append(spellings, f.asWritten())
	}
	if len(f.words) > 0 && len(f.action.words) > 0 {
		spellings = appendByEachName(spellings, slices.Concat(f.action.words, word.Strings(f.action.rest)))
	}
	for _, layer := range f.layers {
		if len(layer) > 0 {
			spellings = appendByEachName(spellings, word.Strings(layer))
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// impliedExtensions are those that Windows or PowerShell adds to a program's name.
var impliedExtensions = []string{".exe", ".com", ".cmd", ".bat", ".ps1"}

// appendByEachName spells a command as it stands, without its program's folder, and also without what Windows ignores in that name.
func appendByEachName(spellings, words []string) []string {
	base := path.Base(words[0])
	stem := base
	if extension := path.Ext(base); slices.Contains(impliedExtensions, strings.ToLower(extension)) {
		stem = strings.TrimSuffix(base, extension)
	}
	for _, name := range slices.Compact([]string{words[0], base, stem, strings.ToLower(stem)}) {
		words[0] = name
		spellings = append(spellings, strings.Join(words, " "))
	}
	return spellings
}

// faithfulSpellings is what allow rules are tested against. They leave out nothing that changes what runs.
func (f *Facts) faithfulSpellings(text string) []string {
	if len(f.words) == 0 {
		return []string{text}
	}
	spellings := []string{f.asWritten()}
	envChangesCode := f.Has(ExactOnly) && f.Class <= effect.Unknown && envvar.Worst(f.Env) == envvar.ChangesCode
	if len(f.opaqueEnv) > 0 || envChangesCode {
		return spellings
	}
	for _, layer := range f.layers {
		spellings = append(spellings, strings.Join(word.Strings(layer), " "))
	}
	// An escalating flag before the action would be lost with the global options.
	keepsFlags := len(f.action.flags) == 0 || (f.action.flagsEnd >= f.ActionEnd() && f.Class != effect.Inline)
	if len(f.action.words) > 0 && keepsFlags {
		spellings = append(spellings, f.withoutGlobalOptions())
	}
	return slices.Compact(spellings)
}

func (f *Facts) asWritten() string {
	var words []string
	for _, each := range f.Env {
		words = append(words, each.Name+"="+each.Value.String())
	}
	return strings.Join(append(words, word.Strings(f.layers[0])...), " ")
}

func (f *Facts) withoutGlobalOptions() string {
	return strings.Join(slices.Concat(f.action.words, word.Strings(f.action.rest)), " ")
}
