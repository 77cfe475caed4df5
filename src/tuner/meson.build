tuner_lib = static_library(
  'weir-tuner',
  'weir-limit-search.c',
  'weir-refusal-limit.c',
  'weir-throughput-sampler.c',
  'weir-tuner.c',
  dependencies: [config_dep, glib_dep, math_dep],
)

tuner_dep = declare_dependency(
  link_with: tuner_lib,
  include_directories: '.',
  dependencies: [glib_dep, math_dep],
)
