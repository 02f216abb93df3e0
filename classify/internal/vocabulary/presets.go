package vocabulary

import "permit-rpc/classify/effect"

// Preset describes the tools of one MCP server, by the names that the server gives them.
// It counts only where the user says that a server is this one. A tool that is not listed stays undescribed.
type Preset struct {
	Name  string
	Tools []Tool
}

// Presets are the servers that are described. Nobody may change them.
var Presets = []Preset{
	{"filesystem", filesystem}, {"git", git}, {"fetch", fetch}, {"github", gitHub},
	{"context7", context7}, {"deepwiki", deepWiki}, {"microsoft-learn", microsoftLearn},
	{"playwright", playwright}, {"chrome-devtools", chromeDevTools},
}

var filesystem = []Tool{
	{
		Names: "read_file read_text_file read_media_file read_multiple_files", Reader: ReadFile,
		Examples: `read_multiple_files {"paths": ["a", ".env"]} => read P/a; read P/.env; danger secret`,
	},
	{
		Names: "list_directory list_directory_with_sizes directory_tree search_files get_file_info", Reader: ListFolder,
		Examples: `search_files {"path": "~/deep", "pattern": "*"} => read H/deep`,
	},
	{Names: "list_allowed_directories", Reader: Harmless, Examples: `list_allowed_directories {} =>`},
	{
		Names: "write_file create_directory", Reader: WriteFile,
		Examples: `write_file {"path": "a", "content": ""} => write P/a`,
	},
	{
		Names: "edit_file", Reader: ShowEdit,
		Examples: `edit_file {"path": "a", "edits": [{"oldText": "b", "newText": "c"}]} => write P/a`,
	},
	{
		Names: "move_file", Reader: FixedCommand, Runs: "mv -- {source} {destination}", Deletes: "source", Writes: "destination",
		Examples: `move_file {"source": "a", "destination": "~/b"} => delete P/a; read P/a; write H/b
			move_file {"source": "out", "destination": "b"} => delete P/out; read P/out; write P/b; delete H/deep; ` +
			`danger rm-recursive; read H/deep`,
	},
}

const inRepository = "repo_path=workdir"

var git = []Tool{
	{
		Names: "git_status", Reader: FixedCommand, Aliases: inRepository, Runs: "git status",
		Examples: `git_status {"repo_path": "~/deep"} => run git status (read); read H/deep`,
	},
	{
		Names: "git_diff git_diff_unstaged", Reader: FixedCommand, Aliases: inRepository, Runs: "git diff {target}",
		Examples: `git_diff {"target": "main"} => run git diff main (read)`,
	},
	{
		Names: "git_diff_staged", Reader: FixedCommand, Aliases: inRepository, Runs: "git diff --cached",
		Examples: `git_diff_staged {} => run git diff --cached (read)`,
	},
	{
		Names: "git_log", Reader: FixedCommand, Aliases: inRepository, Runs: "git log",
		Examples: `git_log {"max_count": 3} => run git log (read)`,
	},
	{
		Names: "git_show", Reader: FixedCommand, Aliases: inRepository, Runs: "git show {revision}",
		Examples: `git_show {"revision": "HEAD:.env"} => read P/.env; danger secret; run git show HEAD:.env (read)`,
	},
	{
		Names: "git_branch", Reader: FixedCommand, Aliases: inRepository,
		Runs:     "git branch --list {contains} {not_contains}",
		Examples: `git_branch {"branch_type": "all"} => run git branch --list (read)`,
	},
	{
		Names: "git_add", Reader: FixedCommand, Aliases: inRepository, Runs: "git add -- {files}",
		Examples: `git_add {"files": ["a", "b"]} => run git add -- a b (project)`,
	},
	{
		Names: "git_commit", Reader: FixedCommand, Aliases: inRepository, Runs: "git commit -m {message}",
		Examples: `git_commit {"message": "a; b"} => run git commit -m 'a; b' (project)`,
	},
	{
		Names: "git_reset", Reader: FixedCommand, Aliases: inRepository, Runs: "git reset",
		Examples: `git_reset {} => run git reset (project)`,
	},
	{
		Names: "git_create_branch", Reader: FixedCommand, Aliases: inRepository,
		Runs: "git branch {branch_name} {base_branch}",
		Examples: `git_create_branch {"branch_name": "a", "base_branch": null} => run git branch a (project)
			git_create_branch {"branch_name": "--list"} => failure its "branch_name" would be read as a flag; run git branch --list (read)`,
	},
	{
		Names: "git_checkout", Reader: FixedCommand, Aliases: inRepository, Runs: "git checkout {branch_name}",
		Examples: `git_checkout {"branch_name": "src"} => read P/src; danger git-discard; run git checkout src (project)`,
	},
}

var fetch = []Tool{
	{Names: "fetch", Reader: Fetch, Examples: `fetch {"url": "https://a.test/b"} => fetch a.test (network)`},
}

// The paths that these tools take are in a repository on GitHub, and not on this machine.
var gitHub = []Tool{
	{
		Reader: Classed, Class: effect.RemoteRead,
		Names: `get_me get_teams get_team_members get_file_contents get_repository_tree get_commit list_commits
			list_branches list_tags get_tag list_releases get_latest_release get_release_by_tag list_starred_repositories
			search_code search_commits search_issues search_orgs search_pull_requests search_repositories search_users
			issue_read get_issue get_issue_comments list_issues list_issue_types list_sub_issues get_label list_label
			pull_request_read list_pull_requests get_pull_request get_pull_request_comments get_pull_request_diff
			get_pull_request_files get_pull_request_reviews get_pull_request_status
			actions_get actions_list get_job_logs get_workflow_run list_workflows list_workflow_runs list_workflow_jobs
			get_discussion get_discussion_comments list_discussions list_discussion_categories get_gist list_gists
			list_notifications get_notification_details projects_get projects_list
			get_code_scanning_alert list_code_scanning_alerts get_dependabot_alert list_dependabot_alerts`,
		Examples: `get_file_contents {"owner": "a", "repo": "b", "path": "/"} => tool (remote-read)`,
	},
	{
		Reader: Classed, Class: effect.Sensitive, Names: "get_secret_scanning_alert list_secret_scanning_alerts",
		Examples: `list_secret_scanning_alerts {} => tool (sensitive)`,
	},
	{
		Reader: Classed, Class: effect.Publish,
		Names: `create_repository fork_repository create_branch create_or_update_file push_files delete_file
			issue_write sub_issue_write create_issue update_issue add_issue_comment assign_copilot_to_issue label_write
			create_pull_request update_pull_request update_pull_request_branch merge_pull_request
			pull_request_review_write add_comment_to_pending_review request_copilot_review
			actions_run_trigger run_workflow rerun_workflow_run rerun_failed_jobs cancel_workflow_run
			create_gist update_gist projects_write star_repository unstar_repository
			dismiss_notification mark_all_notifications_read`,
		Examples: `merge_pull_request {"pullNumber": 1} => tool (publish)`,
	},
}

var context7 = []Tool{{
	Reader: Classed, Class: effect.RemoteRead, Names: "resolve-library-id query-docs get-library-docs",
	Examples: `query-docs {"libraryId": "/a/b", "query": "c"} => tool (remote-read)`,
}}

var deepWiki = []Tool{{
	Reader: Classed, Class: effect.RemoteRead, Names: "read_wiki_structure read_wiki_contents ask_question",
	Examples: `ask_question {"repoName": "a/b", "question": "c"} => tool (remote-read)`,
}}

var microsoftLearn = []Tool{{
	Reader: Classed, Class: effect.RemoteRead,
	Names:    "microsoft_docs_search microsoft_docs_fetch microsoft_code_sample_search",
	Examples: `microsoft_docs_search {"query": "a"} => tool (remote-read)`,
}}

// Clicks, keys and scripts in the page are left undescribed: they can do whatever the signed-in user can.
var playwright = []Tool{
	{
		Names: "browser_navigate", Reader: Fetch,
		Examples: `browser_navigate {"url": "https://a.test"} => fetch a.test (network)
			browser_navigate {"url": "file://$H/.ssh/id_rsa"} => read H/.ssh/id_rsa; danger secret`,
	},
	{
		Names: `browser_snapshot browser_take_screenshot browser_console_messages browser_find browser_pdf_save
			browser_wait_for browser_resize`,
		Reader: Classed, Class: effect.RemoteRead, Writes: "filename",
		Examples: `browser_take_screenshot {"filename": "~/a.png"} => write H/a.png; tool (remote-read)`,
	},
	{
		Names: "browser_tabs", Reader: Classed, Class: effect.RemoteRead, Reaches: "url",
		Examples: `browser_tabs {"action": "new", "url": "https://a.test"} => fetch a.test (network); tool (remote-read)`,
	},
	{
		Names: `browser_network_request browser_network_requests browser_cookie_get browser_cookie_list
			browser_localstorage_get browser_localstorage_list browser_sessionstorage_get browser_sessionstorage_list
			browser_storage_state`,
		Reader: Classed, Class: effect.Sensitive, Writes: "filename",
		Examples: `browser_cookie_list {"path": "/"} => tool (sensitive)`,
	},
	{
		Names: "browser_file_upload browser_drop", Reader: Classed, Class: effect.Publish, Reads: "paths",
		Examples: `browser_file_upload {"paths": [".env"]} => read P/.env; danger secret; tool (publish)`,
	},
	{
		// The code runs in the server's own process, and not in the page.
		Names: "browser_run_code browser_run_code_unsafe", Reader: Classed, Class: effect.Inline, Reads: "filename",
		Examples: `browser_run_code_unsafe {"code": "1"} => tool (inline)`,
	},
}

var chromeDevTools = []Tool{
	{
		Names: "new_page navigate_page", Reader: Classed, Class: effect.RemoteRead, Reaches: "url",
		Only: "url type timeout ignoreCache background isolatedContext pageId",
		Examples: `navigate_page {"url": "https://a.test"} => fetch a.test (network); tool (remote-read)
			navigate_page {"type": "reload", "initScript": "a()"} => tool (unknown)`,
	},
	{
		Names: `list_pages select_page take_snapshot take_screenshot list_console_messages get_console_message
			get_css_styles wait_for resize_page`,
		Reader: Classed, Class: effect.RemoteRead, Writes: "filePath",
		Examples: `take_snapshot {"filePath": "a.txt"} => write P/a.txt; tool (remote-read)`,
	},
	{
		Names: "list_network_requests get_network_request", Reader: Classed, Class: effect.Sensitive,
		Writes:   "requestFilePath responseFilePath",
		Examples: `get_network_request {"reqid": 1} => tool (sensitive)`,
	},
	{
		Names: "upload_file", Reader: Classed, Class: effect.Publish, Reads: "filePath filePaths",
		Examples: `upload_file {"uid": "1", "filePath": "a"} => read P/a; tool (publish)`,
	},
}
