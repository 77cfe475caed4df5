aws_lib = static_library(
  'weir-aws',
  'weir-aws-access.c',
  'weir-aws-keys.c',
  'weir-aws-place.c',
  'weir-aws-profile.c',
  'weir-aws-refusal.c',
  'weir-aws-signature.c',
  dependencies: [json_dep, lists_dep, net_dep],
)

aws_dep = declare_dependency(
  link_with: aws_lib,
  include_directories: '.',
  dependencies: net_dep,
)
