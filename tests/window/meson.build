screen_dep = declare_dependency(
  link_with: static_library('screen', 'screen.c', dependencies: support_dep),
  include_directories: '.',
  dependencies: support_dep,
)

census_dep = declare_dependency(
  link_with: static_library('census', 'census.c', dependencies: window_dep),
  include_directories: '.',
)

stalling_importer = executable(
  'stalling-importer',
  'stalling-importer.c',
  c_args: '-DREAL_IMPORTER="@0@"'.format(importer.full_path()),
  dependencies: experiment_dep,
)

# Few programs, since starting the toolkit under the sanitizers costs more than most of the tests.
driver_lib = static_library('driver', 'driver.c', 'probes.c', dependencies: [census_dep, screen_dep, window_dep])
foreach name : [
  'access',
  'authoring',
  'clocks',
  'compare',
  'critical-path',
  'export',
  'findings',
  'flames',
  'fused',
  'investigations',
  'latency',
  'live',
  'models',
  'navigation',
  'record',
  'requests',
  'sql',
  'strays',
  'symbols',
  'window',
  'workspaces',
]
  test(
    name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      c_args: '-DSTALLING_IMPORTER="@0@"'.format(stalling_importer.full_path()),
      link_with: driver_lib,
      dependencies: [screen_dep, window_dep],
    ),
    env: test_env,
    depends: [weft, sample, stalling_importer],
    suite: 'window',
    priority: 1, # the longest go first, so that no core idles at the end
    timeout: 600,
  )
endforeach
