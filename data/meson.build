# Both schemas have these. GLib neither lists nor reports changes of keys that a schema inherits.
list_keys = import('fs').read('list-keys.xml.in').replace('@APP_ID@', app_id)

schema = configure_file(
  input: 'org.example.Weir.gschema.xml.in',
  output: app_id + '.gschema.xml',
  configuration: {'APP_ID': app_id, 'APP_PATH': app_id.replace('.', '/'), 'LIST_KEYS': list_keys},
  install_dir: get_option('datadir') / 'glib-2.0' / 'schemas',
)

# For running from the build tree, or from a staged install whose schemas nobody has compiled.
compiled_schema = custom_target(
  'compiled-schema',
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '@OUTDIR@'],
  install: true,
  install_dir: get_option('datadir') / meson.project_name(),
)

gnome.post_install(glib_compile_schemas: true)

datadir = get_option('datadir')
program = get_option('prefix') / get_option('bindir') / 'weir'
names = {
  'APP_ID': app_id,
  # Flatpak warns about quotation marks, so they are there only when needed.
  'PROGRAM': program.contains(' ') ? '"@0@"'.format(program) : program,
  'VERSION': meson.project_version(),
}

desktop_entry = i18n.merge_file(
  input: configure_file(input: 'weir.desktop.in', output: '@PLAINNAME@', configuration: names),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)

metainfo = i18n.merge_file(
  input: configure_file(input: 'weir.metainfo.xml.in', output: '@PLAINNAME@', configuration: names),
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

configure_file(
  input: 'weir.service.in',
  output: app_id + '.service',
  configuration: names,
  install_dir: datadir / 'dbus-1' / 'services',
)

foreach page : ['weir.1.in', 'weir-cli.1.in']
  install_man(configure_file(input: page, output: '@BASENAME@', configuration: names))
endforeach

icondir = datadir / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icondir / 'scalable' / 'apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: icondir / 'symbolic' / 'apps')

install_data(
  'weir.bash',
  'weir.bash',
  rename: ['weir', 'weir-cli'],
  install_dir: datadir / 'bash-completion' / 'completions',
)

# These only refresh caches, so a machine that lacks one of the tools can still install.
gnome.post_install(
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
)
