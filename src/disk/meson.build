disk_lib = static_library(
  'weir-disk',
  'weir-adoption.c',
  'weir-backup.c',
  'weir-conflict.c',
  'weir-disk-batch.c',
  'weir-file-audit.c',
  'weir-file-system.c',
  'weir-mounts.c',
  'weir-name-claim.c',
  'weir-export-file.c',
  'weir-name-registry.c',
  'weir-part-file.c',
  'weir-target-file-checks.c',
  'weir-target-file-rename.c',
  'weir-target-file-replacing.c',
  'weir-target-file.c',
  'weir-free-space.c',
  'weir-reserved-characters.c',
  'weir-saved-file.c',
  'weir-content-decoder.c',
  dependencies: [core_dep, gio_dep, policy_dep, record_dep, store_dep],
)

disk_dep = declare_dependency(
  link_with: disk_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep, policy_dep, record_dep, store_dep],
)
