# `make build` writes bin/permit-rpc, and `make test` runs every test. .ci/run adds linters and cross-builds.

GO_TEST_FLAGS ?=

# With the flags of the build, the linter and the tests share its compiled packages.
AS_BUILT := CGO_ENABLED=0 GOFLAGS='$(shell go env GOFLAGS) -trimpath'

.PHONY: build cross-build lint lint-go test test-go bench fuzz-config fuzz-stream clean

build:
	$(AS_BUILT) go build -ldflags '-s -w' -o bin/permit-rpc ./cmd/permit-rpc

cross-build:
	for os in darwin windows; do $(AS_BUILT) GOOS=$$os go build -o /dev/null ./cmd/permit-rpc || exit; done

# .ci/install-tools puts the linters in .tools/bin.
lint: lint-go lint-sdk

# The linter's cache holds absolute paths, so one that checkouts share reports another checkout's files.
lint-go:
	$(AS_BUILT) GOLANGCI_LINT_CACHE=$(CURDIR)/.tools/lint-cache golangci-lint run

test: test-go test-sdk

# The test cache cannot see that integration/ depends on the binary that it builds.
# That binary has no race detector, so there -race would only slow the harness down. The other packages in NO_RACE
# start no goroutine; decide's tests use them from several.
NO_RACE := ^permit-rpc/(integration|classify|cmd/permit-rpc/internal/migrate)
test-go: integration/vscode/node_modules
	go test -count=1 $(GO_TEST_FLAGS) $$(go list ./... | grep -Ev '$(NO_RACE)')
	$(AS_BUILT) go test -count=1 $(filter-out -race,$(GO_TEST_FLAGS)) $$(go list ./... | grep -E '$(NO_RACE)')

integration/vscode/node_modules: integration/vscode/package-lock.json
	cd $(@D) && npm ci --no-audit --no-fund && touch node_modules

include clients/clients.mk

bench:
	go test -p 1 -run '^$$' -bench . -benchmem ./...

fuzz-config:
	go test -run '^$$' -fuzz FuzzConfigReader -fuzztime 2m ./store

fuzz-stream:
	go test -run '^$$' -fuzz FuzzStream -fuzztime 2m ./rpc

# The execution test and the laws at length. SEED picks other lines.
SEED ?= 1
.PHONY: test-long fuzz
test-long:
	PERMIT_NEED_SANDBOX=1 go test -count=1 -timeout 2h -v ./integration/evidence -scale 30 -seed $(SEED)

# Real toolchains inside the sandbox. These need go, npm, pytest and cargo. See docs/sandbox-internals.md.
.PHONY: test-sandbox bench-sandbox
test-sandbox:
	PERMIT_NEED_SANDBOX=1 go test -count=1 -timeout 30m -v -run RealWork ./internal/sandbox -real

bench-sandbox:
	go test -run '^$$' -bench Confined -benchtime 101x ./integration
	PERMIT_NEED_SANDBOX=1 go test -run '^$$' -bench 'Start|LargeProject' -benchtime 201x ./internal/sandbox
	PERMIT_NEED_SANDBOX=1 go test -run '^$$' -timeout 30m -bench Suite -benchtime 45x ./internal/sandbox -real

# The Windows build's tests, under Wine. See docs/windows.md.
.PHONY: test-windows
test-windows:
	integration/wine/run $(GO_TEST_FLAGS)

# The comparison with PowerShell's parser at length.
.PHONY: test-long-pwsh
test-long-pwsh:
	PERMIT_NEED_PWSH=1 go test -count=1 -v ./classify/internal/powershell/syntax -lines 1000000 -seed $(SEED)

# Every fuzz target in turn, since go test takes one at a time.
FUZZ_TIME ?= 2m
fuzz:
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while read -r file target; do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZ_TIME) "./$$(dirname "$$file")" || exit; done

clean:
	rm -rf bin dist clients/ts/lib clients/ts/build
