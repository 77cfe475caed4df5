#pragma once

#include "weir-zip-archive.h"

G_BEGIN_DECLS

/* Answers @request, which links into the zip of @archive, and takes over @task.
 *
 * The body of a member is its unpacked bytes, and never more or fewer than the directory states.
 * The member's CRC is the reply's digest, so it is checked where every checksum is. The body of the
 * directory is what weir_zip_directory_read() takes. */
void weir_zip_body_open (WeirZipArchive *archive, const WeirRequest *request, GTask *task);

G_END_DECLS
