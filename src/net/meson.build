net_lib = static_library(
  'weir-net',
  'weir-access-files.c',
  'weir-credentials.c',
  'weir-netrc.c',
  'weir-transport-switch.c',
  'weir-transport.c',
  dependencies: [core_dep, gio_dep],
)

net_dep = declare_dependency(
  link_with: net_lib,
  include_directories: '.',
  dependencies: [core_dep, gio_dep],
)

subdir('aws')
subdir('ftp')
subdir('http')
subdir('zip')
subdir('sftp')
