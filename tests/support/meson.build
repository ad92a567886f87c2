support_lib = static_library(
  'weft-test-support',
  'samples.c',
  'scratch.c',
  c_args: [
    '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DUNPACKED_ROOT="@0@"'.format(meson.project_build_root() / 'unpacked-samples'),
  ],
  dependencies: [base_dep, cmocka_dep],
)
support_dep = declare_dependency(link_with: support_lib, include_directories: '.', dependencies: [base_dep, cmocka_dep])
