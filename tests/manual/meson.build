test(
  'manual',
  find_program('run_manual.py'),
  args: weft,
  env: test_env,
  depends: sample,
  suite: 'manual',
  timeout: 600,
)

if get_option('gui').allowed()
  alias_target(
    'screenshots-program',
    executable(
      'screenshots',
      'screenshots.c',
      include_directories: '../window',
      link_with: driver_lib,
      dependencies: [screen_dep, window_dep],
      build_by_default: false,
    ),
  )
endif
