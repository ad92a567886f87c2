clocks_lib = static_library(
  'weft-clocks',
  'channel.c',
  'clock-fit.c',
  'clock-plan.c',
  'messages.c',
  'reconcile.c',
  dependencies: [results_dep, math_dep],
)
clocks_dep = declare_dependency(link_with: clocks_lib, include_directories: '.', dependencies: [results_dep, math_dep])
