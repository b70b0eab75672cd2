version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - makezero
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    # Imports run cmd -> adapter -> app -> domain. Tests may reach outward, to
    # run against real adapters.
    depguard:
      rules:
        domain:
          files: ["**/internal/domain/**", "!$test"]
          deny:
            - { pkg: leaderboard/internal/app, desc: the domain imports only the domain }
            - { pkg: leaderboard/internal/adapter, desc: the domain imports only the domain }
            - { pkg: leaderboard/api, desc: the domain imports only the domain }
            - { pkg: leaderboard/migrations, desc: the domain imports only the domain }
            - { pkg: database/, desc: the domain does no I/O }
            - { pkg: io/fs, desc: the domain does no I/O }
            - { pkg: io/ioutil, desc: the domain does no I/O }
            - { pkg: log, desc: the domain does no I/O }
            - { pkg: os, desc: the domain does no I/O }
            - { pkg: syscall, desc: the domain does no I/O }
            - { pkg: net$, desc: the domain does no I/O }
        core:
          files: ["**/internal/domain/**", "**/internal/app/**", "!$test"]
          deny:
            - { pkg: leaderboard/internal/adapter, desc: declare a port and let cmd wire the adapter }
            - { pkg: database/sql, desc: drivers and transports belong in an adapter }
            - { pkg: net/http, desc: drivers and transports belong in an adapter }
            - { pkg: github.com/ethereum/go-ethereum, desc: drivers and transports belong in an adapter }
            - { pkg: github.com/go-chi, desc: drivers and transports belong in an adapter }
            - { pkg: github.com/jackc, desc: drivers and transports belong in an adapter }
            - { pkg: github.com/redis, desc: drivers and transports belong in an adapter }
            - { pkg: github.com/segmentio/kafka-go, desc: drivers and transports belong in an adapter }
            - { pkg: modernc.org/sqlite, desc: drivers and transports belong in an adapter }
        adapter:
          files: ["**/internal/adapter/**", "!$test"]
          deny:
            - { pkg: leaderboard/internal/adapter, desc: adapters do not import each other }
        product:
          files: ["**/cmd/leaderboard/**", "**/internal/adapter/**", "**/internal/app/**", "**/internal/domain/**", "!$test"]
          deny:
            - { pkg: leaderboard/internal/testkit, desc: for tests and benchmarks only }
    errcheck:
      exclude-functions: ["(*database/sql.Tx).Rollback"]
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^time\.(Now|Since|Until)$', msg: the domain reads no clock }
    gocritic:
      disabled-checks: [appendAssign, ifElseChain, singleCaseSwitch]
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path-except: ^internal/domain/ }
      - { linters: [forbidigo, unparam], path: _test\.go$ }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [leaderboard]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
