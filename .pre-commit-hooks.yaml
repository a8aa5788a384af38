- id: whyrule
  name: whyrule
  description: Report agent instructions that are lost, stale or contradicted.
  entry: whyrule check --no-user
  language: rust
  # Any file can be imported, and each run judges the whole project, so one process gets them all.
  require_serial: true
  types_or: [file, symlink]
  types: []

- id: whyrule-fix
  name: whyrule --fix
  description: The same, after applying the fixes that cannot change the meaning.
  entry: whyrule check --no-user --fix
  language: rust
  require_serial: true
  types_or: [file, symlink]
  types: []
