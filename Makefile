MODULES := . runtime/ext docs/examples testdata/bench
GOLANGCI_LINT ?= golangci-lint

# Runs a command in each module, and stops at the first failure.
each = @set -e; for module in $(MODULES); do echo "$$module: $(1)"; (cd $$module && $(1)); done

.PHONY: demo test race integration lint vet generate check bench dist

demo:
	cd docs/examples && go generate ./weather
	cd docs/examples && go tool toolgen list ./weather ./notes
	cd docs/examples && go tool toolgen call -p ./weather get_weather city=Berlin unit=celsius
	cd docs/examples && go tool toolgen call -p ./notes notes_add text="buy milk"

test:
	$(call each,go test ./...)

race:
	go test -race ./runtime/...
	cd runtime/ext && go test -race ./...

# Tests that need more than Go. Their names begin with TestIntegration.
integration:
	$(call each,go test -tags integration -run Integration ./...)

lint:
	$(call each,$(GOLANGCI_LINT) run --build-tags integration ./...)

vet:
	$(call each,go build ./... && go vet -tags integration ./...)

# Refreshes generated code, golden files and reference pages.
generate:
	$(call each,go generate ./...)
	UPDATE=1 go test ./generator/...
	cd runtime/ext && UPDATE=1 go test ./builtin ./cmd/toolrun

# Fails if generated code is stale or a go.mod is untidy.
check:
	go run ./cmd/toolgen check ./...
	cd runtime/ext && go tool toolgen check ./...
	cd docs/examples && go tool toolgen check ./...
	cd testdata/bench && go tool toolgen check ./...
	$(call each,go mod tidy -diff)

bench:
	cd testdata/bench && go run ./call && go run ./generate && go run ./mcp && go run ./toolrun

dist:
	.ci/dist
