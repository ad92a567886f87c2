running_lib = static_library('running', 'running.c', dependencies: support_dep)

foreach name : ['caching', 'commands', 'filtering', 'trouble']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: running_lib, dependencies: [support_dep, yajl_dep]),
    env: test_env,
    depends: [weft, sample],
    suite: 'cli',
    timeout: 180,
  )
endforeach
