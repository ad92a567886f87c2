# Copied, so that a Weft that has only been built finds them too.
foreach name : ['begin-end', 'cpu-frequency', 'futex-waits', 'irq-handlers', 'mpi-imbalance', 'zephyr-threads']
  configure_file(
    input: name + '.xml',
    output: name + '.xml',
    command: ['cp', '@INPUT@', '@OUTPUT@'],
    install_dir: get_option('datadir') / 'weft' / 'analyses',
  )
endforeach
