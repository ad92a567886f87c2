sample = custom_target(
  'sample',
  input: 'samples/tour.tar.zst',
  output: ['tour', 'bin'],
  command: [
    find_program('tar'), '--extract', '--touch', '--use-compress-program=zstd --long=27', '--file=@INPUT@',
    '--directory=@OUTDIR@', '--strip-components=1', '--no-same-owner', 'tour/tour', 'tour/bin',
  ],
  install: true,
  install_dir: get_option('datadir') / 'weft',
)

install_data(
  'python/weft-tracepoints.c',
  'python/weft-tracepoints.h',
  'python/weft_profile.py',
  install_dir: get_option('datadir') / 'weft' / 'python',
)

foreach shell : [
  ['bash', 'bash-completion/completions', 'weft'],
  ['zsh', 'zsh/site-functions', '_weft'],
  ['fish', 'fish/vendor_completions.d', 'weft.fish'],
]
  install_data('completion/weft.' + shell[0], rename: shell[2], install_dir: get_option('datadir') / shell[1])
endforeach

if get_option('gui').allowed()
  foreach file : [
    ['desktop', 'desktop', 'applications'],
    ['metainfo.xml', 'xml', 'metainfo'],
    ['mime.xml', 'xml', 'mime/packages'],
  ]
    import('i18n').merge_file(
      input: '@0@.@1@.in'.format(app_id, file[0]),
      output: '@0@.@1@'.format(app_id, file[0]),
      type: file[1],
      po_dir: '../po',
      install: true,
      install_dir: get_option('datadir') / file[2],
    )
  endforeach
  install_data(app_id + '.svg', install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
  meson.add_install_script('update-desktop.sh', get_option('datadir'))
endif
