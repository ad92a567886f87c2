wrapped = [
  'g_atomic_rc_box_release_full',
  'g_close',
  'g_cond_wait',
  'g_mutex_lock',
  'g_mutex_unlock',
  'g_once_init_enter',
  'g_once_init_leave',
  'g_source_set_ready_time',
  'g_task_new',
  'g_task_return_boolean',
  'g_task_run_in_thread',
  'g_thread_pool_new',
  'g_thread_pool_push',
]
wrap_args = []
foreach name : wrapped
  wrap_args += '-Wl,--wrap=' + name
endforeach

gio_dep = declare_dependency(
  link_with: static_library('glib-order', 'glib-order.c', dependencies: gio_dep),
  link_args: wrap_args,
  dependencies: gio_dep,
)
