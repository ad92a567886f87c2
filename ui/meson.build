subdir('cli')

window_programs = []
if get_option('gui').allowed()
  subdir('window')
endif
