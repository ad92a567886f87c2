experiment_lib = static_library(
  'weft-experiment',
  'analysis-run.c',
  'analysis.c',
  'event-list.c',
  'experiment.c',
  'import-child.c',
  'import-message.c',
  'importer.c',
  'intake.c',
  'loader.c',
  'settings.c',
  'trace-names.c',
  dependencies: [readers_dep, results_dep],
)
experiment_dep = declare_dependency(
  link_with: experiment_lib,
  include_directories: '.',
  dependencies: [readers_dep, results_dep],
)
