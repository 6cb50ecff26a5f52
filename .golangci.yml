version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    misspell:
      # Tests of the suggestions for a typo need one.
      ignore-rules:
        - aproval
        - calculater
        - celcius
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Generated code is held to the same standard as the rest.
    generated: disable
    rules:
      # protoc-gen-go-grpc writes these selectors.
      - path: _grpc\.pb\.go$
        linters: [staticcheck]
        text: QF1008
      # Package codec closes these bodies, where the linter cannot see it.
      - path: typetables/tools_gen\.go$
        linters: [bodyclose]
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
