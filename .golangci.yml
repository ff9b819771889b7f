version: "2"
linters:
  default: none
  enable:
    - errcheck # an error is handled, or discarded in plain sight
    - errorlint # wrapped errors are compared with errors.Is and errors.As
    - govet
    - ineffassign
    - staticcheck
    - unused
    - unparam # parameters and results that nothing needs
    - unconvert
    - gocritic # mistakes that compile, such as an append to the wrong slice
    - bodyclose # a leaked response also leaks its connection
    - gochecknoinits # start-up does nothing that is not needed
    - nolintlint # an exception gives its reason
    - revive # exported names have comments
    - lll # lines fit in 120 columns; style_test.go holds the rules that no linter has
    - godot # comments are sentences
  exclusions:
    rules:
      - path: _test\.go
        linters: [lll, godot]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: context-as-argument
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
