bench_programs = [executable('frames', 'frames.c', dependencies: views_dep)]
bench_programs += executable(
  'xml-speed',
  'xml-speed.c',
  include_directories: '../xml',
  link_with: xml_runner_lib,
  dependencies: xml_test_deps,
)
bench_programs += executable('calls', 'calls.c', dependencies: views_dep)
bench_programs += executable('filters', 'filters.c', dependencies: plain_filter_dep)
bench_programs += executable('live', 'live.c', dependencies: [support_dep, xml_dep])
bench_programs += executable('segments', 'segments.c', dependencies: views_dep)
bench_programs += executable('unmatched', 'unmatched.c', dependencies: support_dep)
if get_option('gui').allowed()
  bench_programs += executable('opening', 'opening.c', dependencies: [screen_dep, window_dep])
  bench_programs += executable(
    'random-input',
    'random-gestures.c',
    'random-input.c',
    'stall-watch.c',
    dependencies: [census_dep, screen_dep, window_dep],
  )
endif
alias_target('bench-programs', bench_programs)
