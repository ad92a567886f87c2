foreach name : ['data', 'distributions', 'history', 'links', 'number-track', 'segment-tables', 'segments', 'table', 'tail']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [results_dep, math_dep, support_dep]),
    env: test_env,
    suite: 'results',
  )
endforeach
