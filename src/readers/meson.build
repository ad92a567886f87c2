yajl_dep = dependency('yajl', include_type: 'system')

# Only their headers: these libraries are loaded when they are needed.
archive_headers_dep = dependency('libarchive', include_type: 'system').partial_dependency(compile_args: true, includes: true)
babeltrace_dep = dependency('babeltrace2', include_type: 'system')
babeltrace_headers_dep = babeltrace_dep.partial_dependency(compile_args: true, includes: true)
sqlite_dep = declare_dependency(
  include_directories: 'sqlite',
  dependencies: dependency('sqlite3', include_type: 'system').partial_dependency(compile_args: true, includes: true),
)

ftrace_deps = [linux_dep, symbols_dep]
foreach name : ['libtraceevent', 'libzstd', 'zlib']
  ftrace_deps += dependency(name, include_type: 'system')
endforeach

readers_sources = files(
  'archive/archive-file.c',
  'archive/archive-library.c',
  'babeltrace/babeltrace-events.c',
  'babeltrace/babeltrace-graph.c',
  'babeltrace/babeltrace-library.c',
  'babeltrace/babeltrace-reader.c',
  'chrome/chrome-entries.c',
  'chrome/chrome-frames.c',
  'chrome/chrome-reader.c',
  'ctf/ctf-absences.c',
  'ctf/ctf-columns.c',
  'ctf/ctf-decoder.c',
  'ctf/ctf-header.c',
  'ctf/ctf-import.c',
  'ctf/ctf-losses.c',
  'ctf/ctf-merge.c',
  'ctf/ctf-metadata.c',
  'ctf/ctf-packets.c',
  'ctf/ctf-plan.c',
  'ctf/ctf-reader.c',
  'ctf/ctf-scan.c',
  'ctf/ctf-schema.c',
  'ctf/ctf-skim.c',
  'ctf/ctf-steps.c',
  'ctf/ctf-trace.c',
  'ctf/ctf-walk.c',
  'ctf/ctf2-fragments.c',
  'ctf/ctf2-parser.c',
  'ctf/ctf2-types.c',
  'ctf/tsdl-blocks.c',
  'ctf/tsdl-lexer.c',
  'ctf/tsdl-parser.c',
  'ctf/tsdl-types.c',
  'event-sink.c',
  'file-sources.c',
  'folded/folded-reader.c',
  'ftrace/atrace-marker.c',
  'ftrace/dat-events.c',
  'ftrace/dat-file.c',
  'ftrace/dat-names.c',
  'ftrace/dat-plan.c',
  'ftrace/dat-reader.c',
  'ftrace/dat-ring.c',
  'ftrace/dat-types.c',
  'ftrace/form.c',
  'ftrace/ftrace-event.c',
  'ftrace/ftrace-line.c',
  'ftrace/ftrace-text.c',
  'ftrace/graph-clock.c',
  'ftrace/graph-events.c',
  'ftrace/graph-line.c',
  'ftrace/printk.c',
  'ftrace/raw-syscalls.c',
  'ftrace/systrace.c',
  'ftrace/text-events.c',
  'ftrace/text-reader.c',
  'ftrace/tracepoint-forms.c',
  'ftrace/tracepoint-text.c',
  'ftrace/tracepoint.c',
  'input-file.c',
  'json-file.c',
  'json-stream.c',
  'json-tree.c',
  'json-value.c',
  'jvm-log/jvm-clock.c',
  'jvm-log/jvm-event.c',
  'jvm-log/jvm-import.c',
  'jvm-log/jvm-line.c',
  'jvm-log/jvm-message.c',
  'jvm-log/jvm-reader.c',
  'jvm-log/jvm-text.c',
  'late-library.c',
  'line-reader.c',
  'log-sources.c',
  'loose-event.c',
  'reader.c',
  'slice-writer.c',
  'source.c',
  'sqlite/sqlite-library.c',
  'text-input.c',
  'uftrace/uftrace-names.c',
  'uftrace/uftrace-reader.c',
  'uftrace/uftrace-records.c',
  'unpacker.c',
)
ctf_includes = include_directories('ctf')
ftrace_includes = include_directories('ftrace')
babeltrace_includes = include_directories('babeltrace')
readers_lib = static_library(
  'weft-readers',
  readers_sources,
  include_directories: [ctf_includes, babeltrace_includes, ftrace_includes, 'jvm-log'],
  dependencies: [events_dep, math_dep, yajl_dep, archive_headers_dep, babeltrace_headers_dep, sqlite_dep, dependency('dl')] + ftrace_deps,
)
readers_dep = declare_dependency(link_with: readers_lib, include_directories: '.', dependencies: [events_dep])
