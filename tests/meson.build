test_env = environment({
  # With the default quarantine, a fifth of the time goes to clearing fresh pages. A fatal warning is a trap.
  # Undefined behaviour is an illegal instruction, whose stack would be lost if cmocka could take the signal.
  'ASAN_OPTIONS': 'quarantine_size_mb=32:handle_sigtrap=1:handle_sigill=2',
  'G_DEBUG': 'fatal-warnings,gc-friendly',
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
  'TSAN_OPTIONS': 'halt_on_error=1:report_mutex_bugs=0:suppressions="@0@"'.format(meson.current_source_dir() / 'races' / 'libraries.supp'),
  'TZ': 'UTC',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'WEFT_TEST_DATA': meson.current_source_dir() / 'data',
  # The analyses and choices of whoever runs the tests stay out of them.
  'XDG_CONFIG_HOME': meson.current_build_dir() / 'home' / 'config',
  'XDG_DATA_HOME': meson.current_build_dir() / 'home' / 'data',
})

subdir('support')
subdir('base')
subdir('events')
subdir('readers')
subdir('symbols')
subdir('fuzz')
subdir('results')
subdir('experiment')
subdir('jvm-log')
subdir('linux')
subdir('analyses')
subdir('xml')
subdir('filter')
subdir('views')
subdir('cli')
subdir('trust')
subdir('clocks')
if get_option('gui').allowed()
  subdir('window')
endif
subdir('manual')
subdir('bench')
