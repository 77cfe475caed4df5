throttle_lib = static_library(
  'weir-throttle',
  'weir-clock.c',
  'weir-pump.c',
  'weir-throttle-item.c',
  'weir-throttle-key.c',
  'weir-throttle.c',
  dependencies: [config_dep, gio_dep, math_dep],
)

throttle_dep = declare_dependency(
  link_with: throttle_lib,
  include_directories: include_directories('.'),
  dependencies: [gio_dep, math_dep],
)
