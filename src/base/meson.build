config = configuration_data()
config.set_quoted('WEFT_VERSION', meson.project_version())
config.set_quoted('WEFT_APP_ID', app_id)
config.set_quoted('WEFT_BINDIR', prefix / get_option('bindir'))
config.set_quoted('WEFT_LIBEXECDIR', prefix / get_option('libexecdir') / 'weft')
config.set_quoted('WEFT_DATADIR', prefix / get_option('datadir') / 'weft')
config.set_quoted('WEFT_LOCALEDIR', prefix / get_option('localedir'))
config.set10('WEFT_HAVE_WINDOW', get_option('gui').allowed())
configure_file(output: 'config.h', configuration: config)

base_lib = static_library(
  'weft-base',
  'arena.c',
  'block-file.c',
  'block-writer.c',
  'cache-key.c',
  'cache-tree.c',
  'cache.c',
  'column.c',
  'crew.c',
  'errors.c',
  'external-sort.c',
  'key-file.c',
  'nameless-file.c',
  'nearest.c',
  'programs.c',
  'progress-report.c',
  'radix-sort.c',
  'range-set.c',
  'shell-word.c',
  'string-pool.c',
  'text-mark.c',
  'text.c',
  'time-text.c',
  'units.c',
  'user-file.c',
  dependencies: [gio_dep, xxhash_dep],
)
base_dep = declare_dependency(link_with: base_lib, include_directories: '.', dependencies: [gio_dep, xxhash_dep])
