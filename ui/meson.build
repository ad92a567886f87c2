subdir('cli')

importer = executable(
  'weft-import',
  'import-main.c',
  dependencies: experiment_dep,
  install: true,
  install_dir: get_option('libexecdir') / 'weft',
)

window_programs = []
if get_option('gui').allowed()
  subdir('window')
endif
