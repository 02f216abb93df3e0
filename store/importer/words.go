package importer

import (
	"errors"
	regexsyntax "regexp/syntax"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var errNotSimple = errors.New("it is not one simple command, and here each command of a line is decided by itself")

// wordsOf returns the words of one simple command, as rules see them: without their quotes.
// A word that is not plain text, such as $HOME, stays as it is spelled.
func wordsOf(line string) ([]string, error) {
	var words []string
	end := 0
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil || strings.Contains(line, "\n") {
			return nil, errNotSimple
		}
		text, plain := unquoted(word.Parts, false)
		if !plain {
			text = line[word.Pos().Offset():word.End().Offset()]
		}
		words, end = append(words, text), int(word.End().Offset())
	}
	if len(words) > 0 && strings.TrimSpace(line[end:]) != "" {
		return nil, errors.New("it ends in a comment, which no rule here can match")
	}
	if len(words) == 0 {
		return nil, errors.New("it names no command")
	}
	return words, nil
}

func unquoted(parts []syntax.WordPart, inQuotes bool) (text string, plain bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += unescaped(part.Value, inQuotes)
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, plain := unquoted(part.Parts, true)
			text += inner
			if !plain {
				return "", false
			}
		default:
			return "", false
		}
	}
	return text, true
}

func unescaped(literal string, inQuotes bool) string {
	var text strings.Builder
	for at := 0; at < len(literal); at++ {
		if literal[at] == '\\' && at+1 < len(literal) && (!inQuotes || strings.ContainsRune("\\\"$`", rune(literal[at+1]))) {
			at++
		}
		text.WriteByte(literal[at])
	}
	return text.String()
}

// quotesStar reports whether a * of the line is quoted or escaped, and so stands for less than any text.
func quotesStar(line string) bool {
	bare := 0
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil {
			break
		}
		for _, part := range word.Parts {
			if literal, isLiteral := part.(*syntax.Lit); isLiteral {
				bare += strings.Count(literal.Value, "*") - strings.Count(literal.Value, `\*`)
			}
		}
	}
	return bare != strings.Count(line, "*")
}

// blurred reports whether the words, once joined, would read as other words.
func blurred(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == "" || strings.ContainsAny(word, " \t") })
}

// spansCommands reports whether a regular expression cannot match without a pipe, a list operator
// or a redirect, none of which is part of a simple command.
func spansCommands(expression string) bool {
	tree, err := regexsyntax.Parse(expression, regexsyntax.Perl)
	return err == nil && needsOperator(tree)
}

func needsOperator(tree *regexsyntax.Regexp) bool {
	switch tree.Op {
	case regexsyntax.OpLiteral:
		return strings.ContainsAny(string(tree.Rune), "|&;<>")
	case regexsyntax.OpConcat, regexsyntax.OpCapture, regexsyntax.OpPlus:
		return slices.ContainsFunc(tree.Sub, needsOperator)
	case regexsyntax.OpAlternate:
		// (^|;) is met at a command's start, but in a|b>c the second choice is lost.
		return slices.ContainsFunc(tree.Sub, func(choice *regexsyntax.Regexp) bool {
			return choice.Op != regexsyntax.OpLiteral && needsOperator(choice)
		})
	default:
		return false
	}
}
