engine_deps = [
  core_dep,
  disk_dep,
  http_dep,
  lists_dep,
  math_dep,
  policy_dep,
  store_dep,
  throttle_dep,
  tuner_dep,
]

engine_lib = static_library(
  'weir-engine',
  'weir-attempt.c',
  'weir-body-reader.c',
  'weir-engine.c',
  'weir-export.c',
  'weir-failure-handler.c',
  'weir-feeder.c',
  'weir-host-limits.c',
  'weir-host.c',
  'weir-importer.c',
  'weir-jobs.c',
  'weir-known-rows.c',
  'weir-process.c',
  'weir-publisher.c',
  'weir-queue-registry.c',
  'weir-rate-limiter.c',
  'weir-recovery.c',
  'weir-result-writer.c',
  'weir-row-edits.c',
  'weir-run-totals.c',
  'weir-runner.c',
  'weir-scheduler.c',
  'weir-setup-worker.c',
  'weir-snapshot.c',
  'weir-speed-average.c',
  'weir-transfer.c',
  dependencies: engine_deps,
)

# The window and the command see core and the engine's own header, and nothing beneath.
engine_dep = declare_dependency(
  link_with: engine_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep],
)
