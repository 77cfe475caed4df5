#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Every name that reaches the disk is made here. Names are relative, with slashes for folders. */

/* Windows and its file systems do not allow these characters in a name. */
#define WEIR_RESERVED_CHARACTERS "<>:\"|?*"

/* The hints are what is known of a download's name. None of them is trusted. */
typedef struct
{
  const char *url;            /* (unowned) */
  const char *final_url;      /* (unowned) (nullable) */
  const char *listed_name;    /* (unowned) (nullable) */
  const char *suggested_name; /* (unowned) (nullable) The server suggested this name. */
  gboolean keep_paths;
  /* A source's file keeps the server's name, with WEIR_RESERVED_CHARACTERS and any leading dot. The
   * source's own folder is named as usual. */
  gboolean from_source;
} WeirFileNameHints;

/* Returns a safe name that is short enough to take the @suffix of part files. */
char *weir_file_name_choose (const WeirFileNameHints *hints, const char *suffix);
/* Returns "d (17).nc" for @attempt 1, and "d (17-2).nc" for 2. @name must come from
 * weir_file_name_choose(). */
char *weir_file_name_number (const char *name, guint number, guint attempt, const char *suffix);

/* Returns @name as it was before it got @number, or NULL if it does not have that number. */
char *weir_file_name_dup_unnumbered (const char *name, guint number);

/* Returns @name as a file system that ignores case sees it, or NULL if @name is ASCII. */
char *weir_file_name_dup_folded (const char *name);

/* Every folder with a record keeps it under this name, which no download can get. */
#define WEIR_RECORD_FOLDER ".weir"

/* Returns whether @name stays inside its folder, outside any record, and is safe to show. */
gboolean weir_file_name_is_safe (const char *name);

const char *weir_file_name_get_base (const char *name);
/* Returns the last extension in lower case without its dot, or NULL. */
char *weir_file_name_dup_extension (const char *name);
/* Returns whether @name has an extension that is not that of a web page or a script. */
gboolean weir_file_name_is_data_file (const char *name);
/* Returns "host/path/name" with escapes decoded and nothing made safe, or NULL if @url is
 * invalid. */
char *weir_file_name_dup_url_path (const char *url);

G_END_DECLS
