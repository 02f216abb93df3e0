package schema

// AddGrantParams is the params of grants/add.
type AddGrantParams struct {
	Grant
	Session string `json:"session,omitempty"`
}

// AddGrantResult is the grant as it is stored.
type AddGrantResult struct {
	Grant
	Warnings []string `json:"warnings,omitempty"`
}

// ListGrantsParams is the params of grants/list.
type ListGrantsParams struct {
	Scope   Scope  `json:"scope,omitempty"`
	Session string `json:"session,omitempty"`
}

// ListGrantsResult answers grants/list.
type ListGrantsResult struct {
	Grants []Grant `json:"grants"`
}

// ForgetGrantsParams selects the grants that grants/forget removes.
type ForgetGrantsParams struct {
	Scope   Scope  `json:"scope,omitempty"`
	Session string `json:"session,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Level   string `json:"level,omitempty"`
}

// ForgetGrantsResult answers grants/forget.
type ForgetGrantsResult struct {
	Removed int `json:"removed"`
}
