#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Every name that reaches the disk is made here. Names are relative, with slashes for folders. */

/* What is known of a download's name. Only the URL is required, and none of it is trusted. */
typedef struct
{
  const char *url;
  const char *final_url;
  const char *listed_name;
  const char *suggested_name; /* By the server. */
  gboolean keep_paths;
  gboolean keep_dots; /* At the start of listed names, below the first folder. */
} WeirFileNameHints;

/* A safe name that leaves room for @suffix, which part files get. */
char *weir_file_name_choose (const WeirFileNameHints *hints, const char *suffix);
/* "d (17).nc" for @attempt 1, "d (17-2).nc" for 2. @name is one that was chosen here. */
char *weir_file_name_number (const char *name, guint number, guint attempt, const char *suffix);

/* @name as it was before it got @number, or NULL if it has not got that. */
char *weir_file_name_dup_unnumbered (const char *name, guint number);

/* What file systems that ignore case see of @name, or NULL if it is ASCII. */
char *weir_file_name_dup_folded (const char *name);

const char *weir_file_name_get_base (const char *name);
/* The last extension in lower case without its dot, or NULL. */
char *weir_file_name_dup_extension (const char *name);
/* Whether @name has an extension, and not that of a page or a script. */
gboolean weir_file_name_is_data_file (const char *name);
/* "host/path/name" with escapes decoded and nothing made safe; NULL if @url is not valid. */
char *weir_file_name_dup_url_path (const char *url);

G_END_DECLS
