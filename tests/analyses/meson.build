analyses_test_deps = [analyses_dep, support_dep]
story_lib = static_library('story', 'invariants.c', 'run-analysis.c', 'story.c', dependencies: analyses_test_deps)

foreach name : [
  'call-sums',
  'jvm-views',
  'lifetimes',
  'losses',
  'modes',
  'namespaces',
  'oracle',
  'paths',
  'patterns',
  'recorded',
  'scheduling',
  'stack-losses',
]
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: story_lib, dependencies: analyses_test_deps),
    env: test_env,
    depends: weft,
    suite: 'analyses',
    timeout: 180,
  )
endforeach
