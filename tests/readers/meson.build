reading_dep = declare_dependency(
  include_directories: [ctf_includes, babeltrace_includes],
  dependencies: [support_dep, readers_dep, babeltrace_dep, math_dep, dependency('zlib')] + ftrace_deps,
)
reading_lib = static_library(
  'reading',
  'dat-writer.c',
  'lttng-ctf2.c',
  'packets.c',
  'proto-text.c',
  'random-trace.c',
  'reading.c',
  'referee.c',
  dependencies: reading_dep,
)

foreach name : [
  'ctf2',
  'ctf2-tour',
  'damage',
  'differential',
  'ftrace',
  'import',
  'json-stream',
  'limits',
  'lines',
  'logs',
  'perfetto',
  'public',
  'sources',
  'tsdl',
]
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: reading_lib, dependencies: reading_dep),
    env: test_env,
    depends: weft,
    suite: 'readers',
    timeout: 300,
  )
endforeach
