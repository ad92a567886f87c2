writers_lib = static_library(
  'weft-writers',
  'chrome-json-writer.c',
  'ctf-head.c',
  'ctf-layout.c',
  'ctf-streams.c',
  'ctf-writer.c',
  'cut-events.c',
  'destination.c',
  'excerpt.c',
  'jsonl-writer.c',
  'sqlite-writer.c',
  'text-output.c',
  'writer.c',
  include_directories: babeltrace_includes,
  dependencies: [analyses_dep, babeltrace_headers_dep, sqlite_dep],
)
writers_dep = declare_dependency(link_with: writers_lib, include_directories: '.', dependencies: analyses_dep)
