results_lib = static_library(
  'weft-results',
  'chart.c',
  'history-writer.c',
  'history.c',
  'links-writer.c',
  'links.c',
  'pixel-grid.c',
  'results-writer.c',
  'results.c',
  'run-packer.c',
  'sweep.c',
  'table.c',
  'tally.c',
  'timeline.c',
  dependencies: base_dep,
)
results_dep = declare_dependency(link_with: results_lib, include_directories: '.', dependencies: base_dep)
