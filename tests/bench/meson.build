bench_programs = [executable('frames', 'frames.c', dependencies: views_dep)]
if get_option('gui').allowed()
  bench_programs += executable('opening', 'opening.c', dependencies: [screen_dep, window_dep])
endif
alias_target('bench-programs', bench_programs)
