net_dep = declare_dependency(
  link_with: static_library('weir-net', 'weir-transport.c', dependencies: [core_dep, gio_dep]),
  include_directories: '.',
  dependencies: [core_dep, gio_dep],
)

subdir('http')
