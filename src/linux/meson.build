linux_lib = static_library(
  'weft-linux',
  'block-flags.c',
  'ftrace-spelling.c',
  'kernel-class.c',
  'kernel-dialect.c',
  'kernel-names.c',
  'lttng-spelling.c',
  'packet-class.c',
  'syscall-numbers.c',
  'task-state.c',
  'task-tracker.c',
  dependencies: [events_dep, dependency('libseccomp', include_type: 'system')],
)
linux_dep = declare_dependency(link_with: linux_lib, include_directories: '.', dependencies: events_dep)
