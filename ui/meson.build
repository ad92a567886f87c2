subdir('cli')
if get_option('gui').allowed()
  subdir('window')
endif
