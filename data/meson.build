# The output is the list of what was unpacked, because Ninja cannot clean a folder.
sample = custom_target(
  'sample',
  input: 'samples/tour.tar.zst',
  output: 'tour.list',
  command: [
    find_program('tar'), '--extract', '--verbose', '--use-compress-program=zstd --long=27', '--file=@INPUT@',
    '--directory=@OUTDIR@', '--strip-components=1', '--no-same-owner', 'tour/tour',
  ],
  capture: true,
  build_by_default: true,
)
install_subdir(meson.current_build_dir() / 'tour', install_dir: get_option('datadir') / 'weft')
