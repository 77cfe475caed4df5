sources_folders = include_directories('.', 'indexes')

sources_lib = static_library(
  'weir-sources',
  'weir-listing.c',
  'indexes/weir-page-links.c',
  'weir-listing-request.c',
  'weir-source-dataverse.c',
  'weir-source-doi.c',
  'weir-source-figshare.c',
  'weir-source-ftp.c',
  'weir-source-gcs.c',
  'weir-source-hugging-face.c',
  'weir-source-internet-archive.c',
  'weir-source-invenio.c',
  'weir-source-kind.c',
  'weir-source-loops.c',
  'weir-source-s3.c',
  'weir-source-signposting.c',
  'weir-source-sums.c',
  'weir-source-web.c',
  'weir-source.c',
  include_directories: sources_folders,
  dependencies: [json_dep, lists_dep, xml_dep],
)

sources_dep = declare_dependency(link_with: sources_lib, include_directories: sources_folders, dependencies: core_dep)
