package classify

// The spellings of each argument, across agents.
var (
	commandField = field{"command", "cmd"}
	linesField   = field{"commands"}
	argsField    = field{"args", "argv", "arguments"}
	workdirField = field{"workdir", "cwd", "dir_path", "directory", "working_directory", "workingDirectory", "working_dir", "dir"}
	envField     = field{"env", "environment"}
	shellField   = field{"shell"}
	typedField   = field{"chars", "input"}
	codeField    = field{"code", "input", "script"}

	fileField = field{
		"path", "file_path", "filePath", "absolute_path", "notebook_path", "target_file", "file", "filename", "paths",
	}
	folderField = field{
		"path", "dir_path", "directory", "dir", "target_directory", "folder", "file_path", "filePath", "paths",
	}
	globField      = field{"pattern", "glob_pattern", "glob"}
	includeField   = field{"glob", "include", "include_pattern"}
	manyFilesField = field{"include", "paths"}
	unignoreField  = field{"no_ignore", "noIgnore"}

	contentField = field{"content", "contents", "file_text", "text"}
	editsField   = field{"edits"}
	oldField     = field{"old_string", "oldText", "oldString", "old_str"}
	newField     = field{"new_string", "newText", "newString", "new_str"}
	everyField   = field{"replace_all", "replaceAll", "allow_multiple", "expected_replacements"}
	patchField   = field{"patch", "patchText", "input", "command"}
	movedToField = field{"moveTo", "move_to"}

	urlField      = field{"url", "uri", "urls", "endpoint", "host"}
	queryField    = field{"query"}
	variableField = field{"name", "variable", "key", "var", "names"}
)
