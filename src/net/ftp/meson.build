ftp_lib = static_library(
  'weir-ftp',
  'weir-ftp-connection.c',
  'weir-ftp-failure.c',
  'weir-ftp-fetch.c',
  'weir-ftp-pipe.c',
  'weir-ftp-transport.c',
  dependencies: [curl_dep, net_dep],
)

# Only weir-ftp-transport.h is for others, and it needs none of libcurl's headers.
ftp_dep = declare_dependency(link_with: ftp_lib, include_directories: '.', dependencies: net_dep)
