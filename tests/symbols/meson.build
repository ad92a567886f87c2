if not find_program('g++', required: get_option('tests')).found()
  subdir_done()
endif

symbol_programs = custom_target(
  'symbol-programs',
  output: 'built',
  command: [find_program('make-programs.sh'), meson.current_source_dir() / 'programs', '@OUTPUT@'],
  depend_files: files('programs/shapes.cc', 'programs/steps.c'),
  build_by_default: true,
)
binaries_lib = static_library(
  'binaries',
  'binaries.c',
  c_args: '-DPROGRAMS_ROOT="@0@"'.format(symbol_programs.full_path()),
  dependencies: [symbols_dep, support_dep],
)

foreach name : ['address-map', 'demangle', 'symbol-lists', 'symbolizer']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: binaries_lib, dependencies: [symbols_dep, support_dep]),
    env: test_env,
    depends: symbol_programs,
    suite: 'symbols',
    timeout: 120,
  )
endforeach
