ctf_seeds = files('seeds/ctf-1.8', 'seeds/ctf-2')
fuzz_seeds = {
  'archive': files('seeds/archive-tar-gz', 'seeds/archive-tar', 'seeds/archive-zip', 'seeds/archive-zstd'),
  'baseline': files('../data/version-1.baseline'),
  'filter': files('seeds/filter'),
  'jvm-log': files('seeds/jvm-log'),
  'sqlite': files('seeds/sqlite'),
  'symbols': files('seeds/symbols'),
  'workspace': files('../data/version-1.weft'),
  'xml': files('../../xml-analyses/begin-end.xml', '../../xml-analyses/futex-waits.xml'),
  'tsdl': ctf_seeds,
  'ctf2': ctf_seeds,
  'decoder': ctf_seeds,
  'chrome': files('seeds/chrome'),
  'folded': files('seeds/folded'),
  'perfetto': files('seeds/perfetto'),
  'uftrace': files('seeds/uftrace'),
  'logs': files('seeds/log-custom', 'seeds/log-json', 'seeds/log-pattern', 'seeds/log-table', '../data/bpftrace/columns.text'),
  'spans': files('seeds/spans'),
  'trace-dat': files('seeds/trace-dat-6', 'seeds/trace-dat-7', 'seeds/trace-dat-7-zstd'),
  'perf': files('seeds/perf-script', 'seeds/perf-branches', 'seeds/perf-data'),
  'ftrace-text': files('seeds/ftrace-events', 'seeds/ftrace-graph', 'seeds/ftrace-page'),
}
fuzz_deps = {'baseline': analyses_dep, 'filter': filter_dep, 'symbols': symbols_dep, 'workspace': experiment_dep, 'xml': xml_dep}
fuzzing_lib = static_library(
  'fuzzing',
  'fuzzing.c',
  get_option('fuzzers') ? [] : 'replay.c',
  include_directories: ctf_includes,
  dependencies: [readers_dep, support_dep],
)
foreach name, seeds : fuzz_seeds
  target = executable(
    'fuzz-' + name,
    'fuzz-@0@.c'.format(name),
    include_directories: [ctf_includes, ftrace_includes],
    link_with: fuzzing_lib,
    dependencies: [readers_dep, support_dep, fuzz_deps.get(name, [])],
    link_args: get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
  )
  test('fuzz-' + name, target, args: seeds, env: test_env, suite: 'fuzz')
endforeach
