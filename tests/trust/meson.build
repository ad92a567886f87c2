test(
  'damaged-samples',
  executable(
    'test-damaged-samples',
    'test-damaged-samples.c',
    'mishap.c',
    c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: [views_dep, xml_dep, support_dep],
  ),
  env: test_env,
  depends: weft,
  suite: 'trust',
  priority: 1,
  timeout: 600,
)

test(
  'refusals',
  executable(
    'test-refusals',
    'test-refusals.c',
    include_directories: ['../cli', '../readers'],
    link_with: [running_lib, reading_lib],
    dependencies: reading_dep,
  ),
  env: test_env,
  depends: [weft, sample],
  suite: 'trust',
  timeout: 300,
)
