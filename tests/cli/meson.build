running_lib = static_library('running', 'running.c', dependencies: support_dep)

foreach name : ['caching', 'commands', 'filtering', 'jvm', 'segments', 'mpi', 'power', 'shipped', 'stacks', 'trouble', 'workspaces', 'xml']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: running_lib, dependencies: [support_dep, yajl_dep]),
    env: test_env,
    depends: [weft, sample],
    suite: 'cli',
    timeout: 180,
  )
endforeach

test(
  'tutorial',
  find_program('follow-tutorial.sh'),
  args: [weft, meson.project_source_root() / 'docs/xml-tutorial.md'],
  env: test_env,
  depends: sample,
  suite: 'cli',
  timeout: 180,
)
