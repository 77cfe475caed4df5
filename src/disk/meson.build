disk_lib = static_library(
  'weir-disk',
  'weir-adoption.c',
  'weir-disk-batch.c',
  'weir-file-audit.c',
  'weir-file-system.c',
  'weir-mounts.c',
  'weir-name-claim.c',
  'weir-export-file.c',
  'weir-name-registry.c',
  'weir-part-file.c',
  'weir-placement-checks.c',
  'weir-placement-landing.c',
  'weir-placement-replacing.c',
  'weir-placement.c',
  'weir-room.c',
  'weir-saved-file.c',
  'weir-content-decoder.c',
  dependencies: [core_dep, gio_dep, policy_dep, store_dep],
)

disk_dep = declare_dependency(
  link_with: disk_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep, policy_dep, store_dep],
)
