# Copied, so that a Weft that has only been built finds them too.
foreach name : ['cpu-frequency']
  configure_file(
    input: name + '.xml',
    output: name + '.xml',
    copy: true,
    install_dir: get_option('datadir') / 'weft' / 'analyses',
  )
endforeach
