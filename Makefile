# `make build` writes bin/permit-rpc, and `make test` runs every test. .ci/run adds linters and cross-builds.

VERSION ?= 0.1.0
LDFLAGS := -s -w -X main.version=$(VERSION)
GO_TEST_FLAGS ?=

.PHONY: build test test-go bench fuzz-stream clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/permit-rpc ./cmd/permit-rpc

test: test-go

# The test cache cannot see that integration/ depends on the binary that it builds.
test-go:
	go test -count=1 $(GO_TEST_FLAGS) ./...

bench:
	go test -p 1 -run '^$$' -bench . -benchmem ./...

fuzz-stream:
	go test -run '^$$' -fuzz FuzzStream -fuzztime 2m ./rpc

clean:
	rm -rf bin dist
