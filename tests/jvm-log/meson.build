foreach name : ['jvm-files', 'jvm-lines', 'jvm-pauses']
  test(
    name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      'logs.c',
      c_args: '-DLOGS_ROOT="@0@"'.format(meson.current_source_dir() / 'logs'),
      dependencies: [support_dep, experiment_dep],
    ),
    env: test_env,
    depends: weft,
    suite: 'jvm-log',
    timeout: 180,
  )
endforeach
