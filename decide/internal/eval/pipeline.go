package eval

import (
	"slices"

	"permit-rpc/classify/effect"
	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
)

// steps is the pipeline. Each effect of a call goes down it, and the first step that answers wins.
var steps = [...]func(*evaluation, *Result) (v Verdict, answered bool){
	(*evaluation).hardDeny,        // deny rules, catastrophes, changes in plan mode
	(*evaluation).humanOnly,       // ask rules, questions, protected files, failures
	(*evaluation).approved,        // grants and allow rules
	(*evaluation).softDeny,        // deny rules that a grant overrides
	(*evaluation).dangerous,       // by the dangers setting, else by mode
	(*evaluation).unchecked,       // what could not be analysed in full
	(*evaluation).besideWorkspace, // scratch files, toolchains, an agent's notes, this machine's servers
	(*evaluation).outsideWorkspace,
	(*evaluation).guessed, // an undescribed tool's argument can only restrict
	(*evaluation).byMode,
	(*evaluation).showsCredentials, // the whole environment, a search that meets a secret
	(*evaluation).alwaysAsk,
	(*evaluation).allowListed,
	(*evaluation).readOnly,
	(*evaluation).byJudge,
	(*evaluation).unmatched,
}

func (ev *evaluation) decide(r *Result) Verdict {
	v := ev.keepDeny(r, ev.firstAnswer(r))
	switch {
	case v.Decision == Deny: // whatever could be read of a broken config still denies
	case ev.policy.Broken != "":
		return ev.askEveryTime(schema.ByRule, BrokenConfig, nil)
	case ev.request.ModeUnknown && !onlyReads(r.Effect):
		return ev.askEveryTime(schema.ByMode, UnknownMode, nil)
	}
	return v
}

func (ev *evaluation) firstAnswer(r *Result) Verdict {
	for _, step := range steps {
		if v, answered := step(ev, r); answered {
			return v
		}
	}
	return Verdict{}
}

// askEveryTime is an ask that no grant answers. Yolo mode promises no such prompts, so there it denies.
func (ev *evaluation) askEveryTime(by schema.By, cause Cause, hit *rules.Hit) Verdict {
	v := Verdict{Decision: Ask, By: by, Cause: cause, Hit: hit, NeedsHuman: true}
	if ev.request.Mode == schema.Yolo {
		v.Decision = Deny
	}
	return v
}

func (ev *evaluation) hardDeny(r *Result) (Verdict, bool) {
	e, hit := r.Effect, r.firstHit(forbids)
	switch {
	case hit != nil:
		return Verdict{By: schema.ByRule, Cause: MatchesRule, Hit: hit}, true
	case e.Kind == effect.Limit:
		return Verdict{By: schema.ByLimit, Cause: TooLarge}, true
	case e.Kind == effect.Danger && isCatastrophe(e.Subject):
		return Verdict{By: schema.ByDanger, Cause: Catastrophe}, true
	case ev.request.Mode == schema.Plan && (e.Kind == effect.Danger || (changes(e) && !e.Guessed)):
		return Verdict{By: schema.ByMode, Cause: ChangeInPlan}, true
	}
	return Verdict{}, false
}

func forbids(hit *rules.Hit) bool { return hit.Rule.Forbids() && !hit.Unsure }

func isCatastrophe(key string) bool {
	hazard, _ := effect.HazardOf(key)
	return hazard.Catastrophe
}

func (ev *evaluation) humanOnly(r *Result) (Verdict, bool) {
	e, hit := r.Effect, r.firstHit(asks)
	switch {
	case e.Kind == effect.Question:
		return Verdict{Decision: Ask, By: schema.ByUser, Cause: Question, NeedsHuman: true}, true
	case hit != nil:
		return ev.askEveryTime(schema.ByRule, MatchesRule, hit), true
	case e.Guard != "":
		return ev.askEveryTime(schema.ByDanger, Protected, nil), true
	case e.Kind == effect.Failure:
		return ev.askEveryTime(schema.ByUnmatched, Failure, nil), true
	case ev.request.Params.Risk == schema.Critical:
		return ev.askEveryTime(schema.ByDanger, MarkedCritical, nil), true
	}
	return Verdict{}, false
}

func asks(hit *rules.Hit) bool {
	return hit.Rule.Action == schema.Ask || (hit.Unsure && !hit.Rule.Soft)
}

func (ev *evaluation) approved(r *Result) (Verdict, bool) {
	if !approvalsCount(ev.request.Mode, r.Effect) {
		return Verdict{}, false
	}
	if ev.coveredByGrant(r) {
		return allowed(schema.ByGrant), true
	}
	if rule := ev.coveringRule(r); rule != nil {
		return Verdict{Decision: Allow, By: schema.ByRule, Hit: &rules.Hit{Rule: rule}}, true
	}
	return Verdict{}, false
}

func (ev *evaluation) softDeny(r *Result) (Verdict, bool) {
	sideEffect := r.Effect.Redirect || (r.Part.runs && r.Effect.Kind != effect.Run)
	for i := range r.hits {
		hit := &r.hits[i]
		v := Verdict{By: schema.ByRule, Cause: MatchesRule, Hit: hit, Grantable: true}
		switch {
		case !hit.Rule.Soft || hit.Rule.Action == schema.Ask:
			continue
		case hit.Rule.AboutRunning() && sideEffect:
			continue // only the command itself is denied, so that one grant overrides the rule
		case hit.Unsure:
			v.Decision, v.NeedsHuman = Ask, true
		}
		return v, true
	}
	return Verdict{}, false
}

func (ev *evaluation) dangerous(r *Result) (Verdict, bool) {
	if r.Effect.Kind != effect.Danger {
		return Verdict{}, false
	}
	setting, mode := ev.policy.dangerSetting(r.Effect.Subject), ev.request.Mode
	switch {
	case setting == schema.Allow: // the part's other effects say what it does
		return allowed(schema.ByDanger), r.Part.hasPlainEffect
	case setting == "" && mode == schema.Yolo:
		return allowed(schema.ByMode), true
	case setting == schema.Ask, setting == "" && mode != schema.Auto:
		return askHuman(schema.ByDanger, Dangerous), true
	}
	return Verdict{By: schema.ByDanger, Cause: Dangerous, Grantable: true}, true
}

// unchecked keeps a mode or a broad setting from allowing what may hide a danger or a denied command.
func (ev *evaluation) unchecked(r *Result) (Verdict, bool) {
	v := askHuman(schema.ByUnmatched, Unchecked)
	if ev.request.Mode == schema.Yolo || ev.config.Unmatched == schema.Deny {
		v.Decision = Deny
	}
	return v, r.Effect.Unchecked
}

// besideWorkspace allows in auto mode what a place is for. Its reads go on, to be decided as those in the workspace are.
func (ev *evaluation) besideWorkspace(r *Result) (Verdict, bool) {
	return allowed(schema.ByMode), ev.request.AllowsPlaceOf(r.Effect) && !onlyReads(r.Effect)
}

func (ev *evaluation) outsideWorkspace(r *Result) (Verdict, bool) {
	setting := ev.config.Workspace.Outside
	restricted := (r.Effect.Unresolved && !r.Effect.NotOnDisk) || (r.Outside && setting != schema.Allow)
	switch {
	case !restricted || ev.request.AllowsPlaceOf(r.Effect):
		return Verdict{}, false
	case setting == schema.Deny && r.Effect.Place == "":
		return Verdict{By: schema.ByWorkspace, Cause: OutsideWorkspace, Grantable: true}, true
	}
	return askHuman(schema.ByWorkspace, OutsideWorkspace), ev.request.Mode != schema.Yolo
}

// guessed leaves the call to the tool's own effect, since nothing above objects to this one.
func (ev *evaluation) guessed(r *Result) (Verdict, bool) {
	v := Verdict{Decision: Allow, By: schema.ByUnmatched, Cause: OnlyGuessed}
	return v, r.Effect.Guessed && r.Effect.Class != effect.Sensitive && !ev.isAlwaysAskCommand(r)
}

func (ev *evaluation) byMode(r *Result) (Verdict, bool) {
	switch {
	case onlyReads(r.Effect):
		return Verdict{}, false
	case ev.request.Mode == schema.Plan:
		return askHuman(schema.ByMode, AskedInPlan), true
	}
	return allowed(schema.ByMode), modeAllows(ev.request.Mode, r.Effect.Class)
}

func modeAllows(mode schema.Mode, class effect.Class) bool {
	switch mode {
	case schema.AcceptEdits:
		return class == effect.Edit
	case schema.Auto:
		return class == effect.Edit || class == effect.Project || class == effect.RemoteRead
	default:
		return mode == schema.Yolo
	}
}

// showsCredentials keeps the broad settings further down from allowing what no danger key names.
func (ev *evaluation) showsCredentials(r *Result) (Verdict, bool) {
	// A program is given the variable, and nothing says that it prints it.
	passedOn := r.Effect.Kind == effect.Env && !r.Effect.Unresolved
	return ev.askOrDeny(), r.Effect.Class == effect.Sensitive && !passedOn
}

// askOrDeny is the unmatched setting's answer, except that it never allows.
func (ev *evaluation) askOrDeny() Verdict {
	if decisionOf(ev.config.Unmatched) == Deny {
		return Verdict{By: schema.ByUnmatched, Cause: Unmatched, Grantable: true}
	}
	return askHuman(schema.ByUnmatched, Unmatched)
}

func (ev *evaluation) alwaysAsk(r *Result) (Verdict, bool) {
	return askHuman(schema.ByRule, AlwaysAsk), ev.request.Mode != schema.Yolo && ev.matchesAlwaysAsk(r.Part)
}

func (ev *evaluation) allowListed(*Result) (Verdict, bool) {
	return allowed(schema.ByAllowList), ev.onAllowList
}

// fileReaders run unasked only while the allow list names them.
var fileReaders = [...]string{"read", "grep", "find", "ls"}

func (ev *evaluation) readOnly(r *Result) (Verdict, bool) {
	switch {
	case !onlyReads(r.Effect):
		return Verdict{}, false
	case r.InShell && ev.config.ReadOnlyBash, !r.InShell && !slices.Contains(fileReaders[:], ev.request.Call.Tool):
		return allowed(schema.ByReadOnly), true
	}
	return allowed(schema.ByMode), ev.request.Mode == schema.Yolo
}

func (ev *evaluation) unmatched(*Result) (Verdict, bool) {
	decision := decisionOf(ev.config.Unmatched)
	return Verdict{Decision: decision, By: schema.ByUnmatched, Cause: Unmatched, Grantable: true}, true
}
