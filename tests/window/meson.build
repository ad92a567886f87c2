screen_dep = declare_dependency(
  link_with: static_library('screen', 'screen.c', dependencies: support_dep),
  include_directories: '.',
  dependencies: support_dep,
)
