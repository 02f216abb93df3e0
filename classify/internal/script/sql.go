package script

import (
	"slices"
	"strings"
)

// SQL inspects input for sqlite3, psql or mysql, and knows the destructive words of mongosh and redis-cli.
// Opaque is empty only if every statement is a plain query.
func SQL(program string) Findings {
	var f Findings
	// The client is not known, and each one ends quotes and comments in its own way.
	for _, d := range [...]dialect{sqlite, postgres, mysql} {
		lexer := sqlLexer{cursor: cursor{text: program}, dialect: d, findings: &f}
		ts := lexer.run()
		for len(ts) > 0 {
			end := slices.IndexFunc(ts, func(t token) bool { return t.is(";") })
			if end < 0 {
				end = len(ts)
			}
			if statement := ts[:end]; end > 0 {
				f.Destroys = f.Destroys || destroys(statement)
				f.Changes = f.Changes || statement[0].is("INSERT", "REPLACE", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER")
				vouch(statement, &f)
			}
			ts = ts[min(end+1, len(ts)):]
		}
	}
	return f
}

func destroys(statement tokens) bool {
	for i, t := range statement {
		if t.kind != name {
			continue
		}
		before, after := statement.at(i-1), statement.at(i+1)
		starts := i == 0 || before.is("BEGIN", "THEN", "ELSE", "LOOP", "GO")
		called := before.is(".") && after.is("(")
		switch t.text {
		case "DROP":
			if starts || called || statement[0].is("ALTER") && !after.is("CONSTRAINT", "DEFAULT", "NOT", "INDEX", "KEY", "FOREIGN", "PRIMARY", "CHECK") {
				return true
			}
		case "TRUNCATE":
			if starts || after.is("TABLE", "PARTITION") {
				return true
			}
		case "DELETE":
			if (starts || after.is("FROM") && !before.is("REVOKE")) && !isNarrowed(statement[i:]) {
				return true
			}
		case "FLUSHALL", "FLUSHDB":
			if !statement[0].is("SELECT", "GET", "SET", "HELP", "COMMAND") || before.kind == number {
				return true
			}
		case "DROPDATABASE":
			if called || after.is(":") {
				return true
			}
		case "DELETEMANY", "REMOVE":
			if filter := statement.at(i + 2); called && (filter.is(")") || filter.is("{") && statement.at(i+3).is("}")) {
				return true
			}
		}
	}
	return false
}

// isNarrowed reports whether a DELETE has a WHERE of its own that is not trivially true.
func isNarrowed(statement tokens) bool {
	depth := 0
	for i, t := range statement {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case depth < 0, i > 0 && t.is("DELETE"):
			return false
		case depth == 0 && t.is("WHERE"):
			return canBeFalse(statement[i+1:])
		}
	}
	return false
}

// canBeFalse reports whether the condition that the tokens start with is more than 1=1 or TRUE.
func canBeFalse(condition tokens) bool {
	at := slices.IndexFunc(condition, func(t token) bool { return t.kind == literal || t.kind == name && !t.is("TRUE") })
	return at >= 0 && !condition[at].is("RETURNING")
}

const (
	queryStarts  = " SELECT WITH VALUES EXPLAIN SHOW DESCRIBE DESC TABLE "
	changeWords  = " INSERT UPDATE DELETE MERGE INTO CREATE DROP ALTER ATTACH VACUUM PRAGMA EXECUTE CALL COPY REFRESH SYSTEM "
	fileTables   = " FSDIR ZIPFILE "
	plainPragmas = " TABLE_INFO TABLE_XINFO TABLE_LIST INDEX_LIST INDEX_INFO INDEX_XINFO FOREIGN_KEY_LIST FOREIGN_KEY_CHECK" +
		" DATABASE_LIST INTEGRITY_CHECK QUICK_CHECK COMPILE_OPTIONS PAGE_COUNT FREELIST_COUNT "
	// settingPragmas only report as long as they are given no value.
	settingPragmas = " USER_VERSION SCHEMA_VERSION JOURNAL_MODE PAGE_SIZE FOREIGN_KEYS ENCODING "
	// beforeParenthesis holds the keywords, and the functions that only compute. Others may write files or end sessions.
	beforeParenthesis = " SELECT FROM WHERE AND OR NOT IN ON AS BY JOIN USING EXISTS VALUES OVER FILTER WHEN THEN ELSE CASE HAVING UNION ALL" +
		" ANY DISTINCT EXCEPT INTERSECT BETWEEN LIKE IS LIMIT OFFSET EXPLAIN LATERAL GROUP CAST DECIMAL NUMERIC VARCHAR CHAR" +
		" COUNT SUM AVG MIN MAX TOTAL ABS ROUND FLOOR CEIL COALESCE IFNULL NULLIF IIF IF GREATEST LEAST TYPEOF RANDOM" +
		" LENGTH LOWER UPPER SUBSTR SUBSTRING TRIM LTRIM RTRIM REPLACE INSTR LEFT RIGHT CONCAT HEX QUOTE PRINTF FORMAT SPLIT_PART" +
		" GROUP_CONCAT STRING_AGG ARRAY_AGG ROW_NUMBER RANK DENSE_RANK LAG LEAD" +
		" DATE TIME DATETIME STRFTIME JULIANDAY UNIXEPOCH NOW EXTRACT DATE_TRUNC TO_CHAR" +
		" JSON JSON_EXTRACT JSON_EACH JSON_TREE JSON_TYPE JSON_VALID JSON_ARRAY JSON_OBJECT JSON_ARRAY_LENGTH JSON_GROUP_ARRAY JSON_AGG" +
		" VERSION SQLITE_VERSION CURRENT_DATABASE DATABASE PRAGMA_TABLE_INFO PG_SIZE_PRETTY PG_DATABASE_SIZE PG_TOTAL_RELATION_SIZE "
)

// vouch doubts every statement that is not a plain query.
func vouch(statement tokens, f *Findings) {
	if first, second := statement[0], statement.at(1); first.is("PRAGMA") && second.kind == name {
		if among(plainPragmas, second.text) && !statement.at(2).is(".") || among(settingPragmas, second.text) && len(statement) == 2 {
			return
		}
	}
	if statement[0].kind != name || !among(queryStarts, statement[0].text) {
		f.doubt("its SQL is more than a query")
		return
	}
	for i, t := range statement {
		switch called := statement.at(i + 1).is("("); {
		case t.kind == name && among(changeWords, t.text) && !statement[0].is("SHOW"):
			f.doubt("its SQL is more than a query")
		case among(fileTables, strings.ToUpper(t.text)):
			f.doubt("its SQL reads other files")
		case called && (t.kind == literal || t.kind == name && !among(beforeParenthesis, t.text)):
			f.doubt("its SQL calls %.40q, which is not known to be harmless", strings.ToLower(t.text))
		}
	}
}
