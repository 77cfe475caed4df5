sftp_lib = static_library(
  'weir-sftp',
  'weir-sftp-account.c',
  'weir-sftp-file.c',
  'weir-sftp-folder.c',
  'weir-sftp-job.c',
  'weir-sftp-packet.c',
  'weir-sftp-session.c',
  'weir-sftp-transport.c',
  'weir-ssh-words.c',
  'weir-ssh.c',
  dependencies: net_dep,
)

sftp_dep = declare_dependency(link_with: sftp_lib, include_directories: '.', dependencies: net_dep)
