foreach name : ['experiment', 'loader', 'scopes', 'workspace']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), 'loading.c', dependencies: [support_dep, experiment_dep]),
    env: test_env,
    depends: weft,
    suite: 'experiment',
    timeout: 180,
  )
endforeach
