events_lib = static_library(
  'weft-events',
  'chunk-builder.c',
  'chunk.c',
  'event-class.c',
  'event-text.c',
  'event-writer.c',
  'event.c',
  'lost-ranges.c',
  'signature.c',
  'span-vocabulary.c',
  'store-records.c',
  'store-writer.c',
  'store.c',
  'trace-clock.c',
  c_args: cc.get_supported_arguments('-ftree-vectorize'),
  dependencies: [base_dep],
)
events_dep = declare_dependency(link_with: events_lib, include_directories: '.', dependencies: [base_dep])
