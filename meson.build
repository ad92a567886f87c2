project(
  'weft',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
app_id = 'org.weft.Weft'
prefix = get_option('prefix')

add_project_arguments(
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
  ),
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="weft"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  language: 'c',
)

if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', language: 'c')
endif

gio_dep = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
math_dep = cc.find_library('m')
xxhash_dep = dependency('libxxhash', include_type: 'system')

if get_option('b_sanitize') == 'thread'
  subdir('tests/races')
endif

# Under the sanitizers, optimizing takes twice as long to compile. That pays only for the code that reads traces.
unoptimized_dep = declare_dependency(compile_args: get_option('b_sanitize') != 'none' ? ['-O0'] : [])

# One static library a layer. Each sees only the headers of the layers that it declares.
subdir('src/base')
subdir('src/events')
subdir('src/filter')
subdir('src/linux')
subdir('src/symbols')
subdir('src/readers')
subdir('src/results')
subdir('src/clocks')
subdir('src/experiment')
subdir('src/analyses')
subdir('src/xml')
subdir('src/writers')
subdir('src/record')
subdir('data')
subdir('xml-analyses')
subdir('views')
subdir('ui')
subdir('po')

# Declared here so that it lands at the top of the build folder. It is of no use without the importer.
weft = executable('weft', 'ui/main.c', dependencies: cli_dep, link_depends: importer, install: true)

man_pages = []
if meson.can_run_host_binaries()
  man_pages += custom_target(
    output: 'weft.1',
    command: [weft, '__man-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
alias_target('programs', [weft, sample] + man_pages + translations + window_programs)

cmocka_dep = dependency('cmocka', required: get_option('tests'), include_type: 'system')
if cmocka_dep.found()
  cmocka_dep = declare_dependency(dependencies: [cmocka_dep, unoptimized_dep])
  subdir('tests')
endif
