#pragma once

#include <gio/gio.h>

#include "weir-options.h"

G_BEGIN_DECLS

/* What the user has set for one list: its own keys, those of all lists, and its headers, which may
 * hold tokens and so are kept in the keyring instead.
 *
 *   options-changed ()   weir_settings_dup_options() would now give something else
 */
#define WEIR_TYPE_SETTINGS (weir_settings_get_type ())
G_DECLARE_FINAL_TYPE (WeirSettings, weir_settings, WEIR, SETTINGS, GObject)

/* Those of the list with this @id. The first list's is empty. */
WeirSettings *weir_settings_new (const char *id);
GStrv weir_settings_dup_list_ids (void);
/* The defaults, and nothing that is set reaches the disk or the keyring: for the demo. */
WeirSettings *weir_settings_new_in_memory (void);

/* The keys of all lists: "jobs", "auto", "window-width" and so on. */
GSettings *weir_settings_get_keys (WeirSettings *self);
/* Those, or the list's own, whichever has @key. */
GSettings *weir_settings_get_keys_with (WeirSettings *self, const char *key);

gboolean weir_settings_is_kept (WeirSettings *self);
const char *weir_settings_get_id (WeirSettings *self);
/* Fit to show, and never empty. */
char *weir_settings_dup_name (WeirSettings *self);
void weir_settings_set_name (WeirSettings *self, const char *name);
gboolean weir_settings_is_auto (WeirSettings *self);

/* Whether the keyring has yet to give the headers. */
gboolean weir_settings_is_loading (WeirSettings *self);

/* Forgets all that is the list's own. */
void weir_settings_erase (WeirSettings *self);

/* For "folder" and the "-file" keys, since a path need not be UTF-8. NULL means unset. */
char *weir_settings_dup_path (WeirSettings *self, const char *key);
void weir_settings_set_path (WeirSettings *self, const char *key, const char *path);

/* See weir-header.h. Never NULL. */
const char *const *weir_settings_get_headers (WeirSettings *self);
void weir_settings_set_headers (WeirSettings *self, const char *const *headers);

/* The folder is the chosen one, else weir_file_folder_dup_default(), so it may be NULL. It is not
 * yet checked: see weir_download_folder_check_async(). */
WeirOptions *weir_settings_dup_options (WeirSettings *self);

G_END_DECLS
