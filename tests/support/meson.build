fake_clock_dep = declare_dependency(
  link_with: static_library('weir-fake-clock', 'weir-fake-clock.c', dependencies: throttle_dep),
  include_directories: '.',
  dependencies: throttle_dep,
)

executable('stock-gio', 'stock-gio.c', dependencies: gio_dep)
