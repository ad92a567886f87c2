libdw_dep = dependency('libdw', include_type: 'system')
libelf_dep = dependency('libelf', include_type: 'system')

symbols_lib = static_library(
  'weft-symbols',
  'address-map.c',
  'binary-search.c',
  'demangle.c',
  'elf-file.c',
  'image.c',
  'line-table.c',
  'regular-file.c',
  'rust-demangle.c',
  'symbol-list.c',
  'symbol-places.c',
  'symbol-table.c',
  'symbolizer.c',
  dependencies: [base_dep, libdw_dep, libelf_dep, dependency('zlib', include_type: 'system'), dependency('dl')],
)
symbols_dep = declare_dependency(link_with: symbols_lib, include_directories: '.', dependencies: base_dep)
