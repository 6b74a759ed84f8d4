version: "2"
linters:
  default: standard
  enable: [errorlint, forbidigo, gocyclo, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    forbidigo:
      forbid:
        - pattern: ^rapid\.(Check|MakeCheck)$
          msg: it draws a seed; use testenv.Property
    gocyclo:
      min-complexity: 24
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gocyclo, unparam]
      # Linux's files have the comments for these stand-ins.
      - path: sandbox/unsupported\.go
        linters: [revive]
        text: should have comment
      # Only Unix has signals.
      - path: process/clock\.go
        linters: [unused]
        text: field reminders
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-serial-runners: true
