support_lib = static_library(
  'weft-test-support',
  'cache-scratch.c',
  'hand-trace.c',
  'live-relay.c',
  'lttng-daemon.c',
  'mock-tracers.c',
  'oracle.c',
  'samples.c',
  'scratch.c',
  'tick-trace.c',
  'typed-trace.c',
  'wire-trace.c',
  c_args: [
    '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DUNPACKED_ROOT="@0@"'.format(meson.project_build_root() / 'unpacked-samples'),
  ],
  dependencies: [events_dep, cmocka_dep],
)
support_dep = declare_dependency(link_with: support_lib, include_directories: '.', dependencies: [events_dep, cmocka_dep])
