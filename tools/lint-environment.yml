# The linters of tools/lint. They are pinned because each release formats and warns differently.
name: matprev-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - mypy=2.3
  - ruff=0.16
  - shellcheck
