ctf_seeds = files('seeds/ctf-1.8', 'seeds/ctf-2')
fuzz_seeds = {
  'tsdl': ctf_seeds,
  'ctf2': ctf_seeds,
  'decoder': ctf_seeds,
  'chrome': files('seeds/chrome'),
  'folded': files('seeds/folded'),
  'perfetto': files('seeds/perfetto'),
  'uftrace': files('seeds/uftrace'),
  'logs': files('seeds/log-custom', 'seeds/log-json', 'seeds/log-pattern', 'seeds/log-table'),
  'spans': files('seeds/spans'),
  'trace-dat': files('seeds/trace-dat-6', 'seeds/trace-dat-7', 'seeds/trace-dat-7-zstd'),
  'perf': files('seeds/perf-script', 'seeds/perf-branches', 'seeds/perf-data'),
  'ftrace-text': files('seeds/ftrace-events', 'seeds/ftrace-graph', 'seeds/ftrace-page'),
}
foreach name, seeds : fuzz_seeds
  target = executable(
    'fuzz-' + name,
    'fuzz-@0@.c'.format(name),
    'fuzzing.c',
    get_option('fuzzers') ? [] : 'replay.c',
    include_directories: [ctf_includes, ftrace_includes],
    dependencies: readers_dep,
    link_args: get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
  )
  test('fuzz-' + name, target, args: seeds, env: test_env, suite: 'fuzz')
endforeach

fuzz_filter = executable(
  'fuzz-filter',
  'fuzz-filter.c',
  get_option('fuzzers') ? [] : 'replay.c',
  include_directories: ctf_includes,
  dependencies: [filter_dep, readers_dep],
  link_args: get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
)
test('fuzz-filter', fuzz_filter, args: files('seeds/filter'), env: test_env, suite: 'fuzz')
