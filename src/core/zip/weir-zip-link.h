#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A link into a zip is the zip's URL with a fragment: "data.zip#zip=2024/a.csv" is one member, and
 * "data.zip#zip=" is the zip's directory. The link holds no offset and no version, so it stays the
 * same for as long as the member keeps its path. */

/* Returns the link to the member at @path in the zip at @url. An empty @path is the directory. */
char *weir_zip_link_new (const char *url, const char *path);

/* Returns where the fragment starts if @url is a link into a zip, and otherwise NULL. */
const char *weir_zip_link_find (const char *url);

/* Returns the member's path, which is empty for the directory, or NULL for any other @url. */
char *weir_zip_link_dup_path (const char *url);

/* Returns the folder that the members of the zip at @path go into, such as "top/data/" for
 * "top/data.zip". Returns NULL if @path is not that of a zip. */
char *weir_zip_link_dup_folder (const char *path);

G_END_DECLS
