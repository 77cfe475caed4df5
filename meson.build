project(
  'weir',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.example.Weir'

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

# The floor is Debian 12.
glib_dep = dependency('glib-2.0', version: '>= 2.74')
gio_dep = [dependency('gio-2.0'), dependency('gio-unix-2.0')]
soup_dep = dependency('libsoup-3.0', version: '>= 3.2')
sqlite_dep = dependency('sqlite3', version: '>= 3.40')
json_dep = dependency('json-glib-1.0', version: '>= 1.6')
xml_dep = dependency('libxml-2.0', version: '>= 2.9')
archive_dep = dependency('libarchive', version: '>= 3.6')
curl_dep = dependency('libcurl', version: '>= 7.88')
crypto_dep = dependency('libcrypto', version: '>= 3.0')
gtk_dep = dependency('gtk4', version: '>= 4.8')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2')
secret_dep = dependency('libsecret-1', version: '>= 0.20')
math_dep = cc.find_library('m')

config = configuration_data()
config.set_quoted('WEIR_APP_ID', app_id)
config.set_quoted('WEIR_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('WEIR_LOCALEDIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)
config_dep = declare_dependency(include_directories: include_directories('.'))

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DG_LOG_DOMAIN="Weir"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat-security',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

if get_option('fuzzers')
  fuzz_flags = ['-fsanitize=fuzzer-no-link,address,undefined', '-fno-sanitize-recover=all']
  add_project_arguments(fuzz_flags, language: 'c')
  add_project_link_arguments(fuzz_flags, language: 'c')
endif

subdir('data')
subdir('src')
subdir('po')

glib_testing_dep = dependency('glib-testing-0', required: get_option('tests'))
if glib_testing_dep.found()
  subdir('tests')
endif
