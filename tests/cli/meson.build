running_lib = static_library('running', 'running.c', dependencies: support_dep)

foreach name : [
  'alignment',
  'archives',
  'caching',
  'cluster',
  'commands',
  'compare',
  'containers',
  'critical-path',
  'disks',
  'drawing',
  'exporting',
  'files',
  'filtering',
  'findings',
  'flames',
  'ftrace',
  'fused',
  'heap',
  'host-only',
  'jobs',
  'jvm',
  'latency',
  'models',
  'mpi',
  'perf',
  'power',
  'requests',
  'second-opinions',
  'segments',
  'shipped',
  'sites',
  'slices',
  'sql',
  'stacks',
  'trouble',
  'workspaces',
  'xml',
  'xml-stacks',
]
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: running_lib, dependencies: [support_dep, yajl_dep, dependency('cairo')]),
    env: test_env,
    depends: [weft, sample],
    suite: 'cli',
    timeout: 180,
  )
endforeach

test(
  'machines',
  executable('test-machines', 'test-machines.c', link_with: running_lib, dependencies: [analyses_dep, support_dep]),
  env: test_env,
  depends: [weft, sample],
  suite: 'cli',
  timeout: 180,
)

test(
  'live',
  executable('test-live', 'test-live.c', link_with: running_lib, dependencies: [experiment_dep, support_dep]),
  env: test_env,
  depends: [weft, sample],
  suite: 'cli',
  timeout: 180,
)

test(
  'record',
  executable('test-record', 'test-record.c', link_with: running_lib, dependencies: [record_dep, support_dep]),
  env: test_env,
  depends: [weft, sample],
  suite: 'cli',
  timeout: 180,
)

test(
  'tutorial',
  find_program('follow-tutorial.sh'),
  args: [weft, meson.project_source_root() / 'docs/xml-tutorial.md'],
  env: test_env,
  depends: sample,
  suite: 'cli',
  timeout: 180,
)

foreach part : ['events', 'build']
  test(
    'python-hook-' + part,
    find_program('check-python-hook.sh'),
    args: [meson.project_source_root() / 'data/python', part],
    env: test_env,
    suite: 'cli',
    timeout: 180,
  )
endforeach

test(
  'french',
  find_program('speak-french.sh'),
  args: weft,
  env: test_env,
  depends: [sample, translations],
  suite: 'cli',
  timeout: 180,
)
