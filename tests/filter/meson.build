plain_filter_dep = declare_dependency(
  link_with: static_library('plain-filter', 'plain-filter.c', dependencies: [analyses_dep, math_dep]),
  include_directories: '.',
  dependencies: analyses_dep,
)
zoo_dep = declare_dependency(
  link_with: static_library('zoo', 'random-filter.c', 'zoo.c', dependencies: [plain_filter_dep, support_dep]),
  dependencies: [plain_filter_dep, support_dep],
)

foreach name : ['agreement', 'language', 'sources']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: zoo_dep),
    env: test_env,
    depends: weft,
    suite: 'filter',
    timeout: 180,
  )
endforeach
