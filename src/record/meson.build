record_lib = static_library(
  'weft-record',
  'clauses.c',
  'event-rules.c',
  'event-set.c',
  'invoker.c',
  'profiles.c',
  'record-plan.c',
  'recording.c',
  'tracer-filter.c',
  'tracer-shell.c',
  'tracer-trouble.c',
  dependencies: analyses_dep,
)
record_dep = declare_dependency(link_with: record_lib, include_directories: '.', dependencies: analyses_dep)
