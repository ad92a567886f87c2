sample = custom_target(
  'sample',
  input: 'samples/tour.tar.zst',
  output: 'tour',
  command: [
    find_program('tar'), '--extract', '--touch', '--use-compress-program=zstd --long=27', '--file=@INPUT@',
    '--directory=@OUTDIR@', '--strip-components=1', '--no-same-owner', 'tour/tour',
  ],
  install: true,
  install_dir: get_option('datadir') / 'weft',
)
