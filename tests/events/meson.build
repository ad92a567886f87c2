foreach name : ['event-text', 'store']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep), env: test_env, suite: 'events')
endforeach
