policy_lib = static_library(
  'weir-policy',
  'weir-content-check.c',
  'weir-file-format.c',
  'weir-freshness.c',
  'weir-host-health.c',
  'weir-host-state.c',
  'weir-next-step.c',
  'weir-pacing.c',
  'weir-patience.c',
  'weir-replacement.c',
  'weir-retry-policy.c',
  'weir-server-reason.c',
  'weir-split-policy.c',
  'weir-web-page.c',
  dependencies: [core_dep, gio_dep, lists_dep],
)

policy_dep = declare_dependency(
  link_with: policy_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep],
)
