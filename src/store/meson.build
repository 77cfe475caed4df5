store_lib = static_library(
  'weir-store',
  'weir-columns.c',
  'weir-database.c',
  'weir-migrations.c',
  'weir-queries.c',
  'weir-schema.c',
  'weir-store-host-runs.c',
  'weir-store-old-parts.c',
  'weir-store-record.c',
  'weir-store-source-sums.c',
  'weir-store-sources.c',
  'weir-store-spans.c',
  'weir-store-sums.c',
  'weir-store-upkeep.c',
  'weir-store.c',
  'weir-tally.c',
  'weir-url-index.c',
  dependencies: [core_dep, gio_dep, sqlite_dep],
)

store_dep = declare_dependency(
  link_with: store_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep, sqlite_dep],
)
