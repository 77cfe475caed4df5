weir_cli = executable(
  'weir-cli',
  'main.c',
  'weir-arguments.c',
  'weir-command-paths.c',
  'weir-command.c',
  'weir-json-output.c',
  'weir-printer.c',
  dependencies: [core_dep, demo_dep, engine_dep, json_dep],
  install: true,
)
