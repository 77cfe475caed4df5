#pragma once

#include <gio/gio.h>

#include "weir-options.h"

G_BEGIN_DECLS

/* What the user has set: the keys of the schema, and the headers, which may hold tokens and so are
 * kept in the keyring instead.
 *
 *   options-changed ()   weir_settings_dup_options() would now give something else
 */
#define WEIR_TYPE_SETTINGS (weir_settings_get_type ())
G_DECLARE_FINAL_TYPE (WeirSettings, weir_settings, WEIR, SETTINGS, GObject)

WeirSettings *weir_settings_new (void);
/* The defaults, and nothing that is set reaches the disk or the keyring: for the demo. */
WeirSettings *weir_settings_new_in_memory (void);

/* For binding to "jobs", "auto", "window-width" and so on. */
GSettings *weir_settings_get_keys (WeirSettings *self);
/* For "folder" and the "-file" keys, since a path need not be UTF-8. NULL means unset. */
char *weir_settings_dup_path (WeirSettings *self, const char *key);
void weir_settings_set_path (WeirSettings *self, const char *key, const char *path);

/* Each is "Name: value". Never NULL. */
const char *const *weir_settings_get_headers (WeirSettings *self);
void weir_settings_set_headers (WeirSettings *self, const char *const *headers);

/* The folder is the chosen one, else weir_file_folder_dup_default(), so it may be NULL. It is not
 * yet checked: see weir_download_folder_check_async(). */
WeirOptions *weir_settings_dup_options (WeirSettings *self);

G_END_DECLS
