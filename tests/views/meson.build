views_test_deps = [views_dep, support_dep]
stage_lib = static_library('stage', 'hand-timeline.c', 'sample-scene.c', dependencies: views_test_deps)

foreach name : ['band', 'flames', 'matches', 'navigation', 'palette', 'plots', 'render', 'rows', 'view-model']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: stage_lib, include_directories: '../results', dependencies: views_test_deps),
    env: test_env,
    depends: weft,
    suite: 'views',
    timeout: 180,
  )
endforeach
