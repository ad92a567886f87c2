test(
  'clock-plan',
  executable('test-clock-plan', 'test-clock-plan.c', dependencies: [support_dep, clocks_dep, math_dep]),
  env: test_env,
  suite: 'clocks',
)

test(
  'synchronization',
  executable(
    'test-synchronization',
    'network.c',
    'test-synchronization.c',
    include_directories: '../cli',
    link_with: running_lib,
    dependencies: [support_dep, math_dep],
  ),
  env: test_env,
  depends: [weft, sample],
  suite: 'clocks',
  timeout: 180,
)
