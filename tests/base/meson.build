foreach name : ['block-file', 'cache', 'column', 'external-sort', 'string-pool', 'text', 'time-text']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep), env: test_env, suite: 'base')
endforeach
