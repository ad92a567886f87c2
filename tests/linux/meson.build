test(
  'task-state',
  executable('test-task-state', 'test-task-state.c', dependencies: [linux_dep, support_dep]),
  env: test_env,
  suite: 'linux',
)
