record_lib = static_library(
  'weir-record',
  'weir-record-claims.c',
  'weir-record-line-reading.c',
  'weir-record-line-writing.c',
  'weir-record-merge.c',
  'weir-record-move.c',
  'weir-record-parts.c',
  'weir-record-reader.c',
  'weir-record-runs.c',
  'weir-record-writer.c',
  'weir-record.c',
  dependencies: [core_dep, gio_dep, json_dep, lists_dep, store_dep],
)

record_dep = declare_dependency(
  link_with: record_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep, store_dep],
)
