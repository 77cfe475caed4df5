#pragma once

#include <gio/gio.h>

#include "weir-options.h"

G_BEGIN_DECLS

/* WeirSettings holds what the user has set for one list: the list's own keys, the keys that all
 * lists share, and the list's headers. Headers may hold tokens, so they are kept in the keyring.
 *
 * The signal "options-changed" comes when the result of weir_settings_dup_options() has changed. */
#define WEIR_TYPE_SETTINGS (weir_settings_get_type ())
G_DECLARE_FINAL_TYPE (WeirSettings, weir_settings, WEIR, SETTINGS, GObject)

/* Returns the settings of the list with this @id. The first list's ID is the empty string. */
WeirSettings *weir_settings_new (const char *id);
GStrv weir_settings_dup_list_ids (void);
/* Returns default settings for the demo. No change to them reaches the disk or the keyring. */
WeirSettings *weir_settings_new_in_memory (void);

/* Returns the keys that all lists share, such as "jobs", "auto" and "window-width". */
GSettings *weir_settings_get_keys (WeirSettings *self);
/* Returns the shared keys or the list's own keys, whichever store @key. */
GSettings *weir_settings_get_keys_with (WeirSettings *self, const char *key);

gboolean weir_settings_is_kept (WeirSettings *self);
const char *weir_settings_get_id (WeirSettings *self);
/* Returns the list's name, which is ready for display and never empty. */
char *weir_settings_dup_name (WeirSettings *self);
void weir_settings_set_name (WeirSettings *self, const char *name);
gboolean weir_settings_is_auto (WeirSettings *self);

/* Returns whether the headers have yet to arrive from the keyring. */
gboolean weir_settings_is_loading (WeirSettings *self);

/* Deletes the list's own keys and its headers. */
void weir_settings_erase (WeirSettings *self);

/* Use these functions for "folder" and for the keys that end in "-file", because a path need not
 * be UTF-8. NULL means that the key is not set. */
char *weir_settings_dup_path (WeirSettings *self, const char *key);
void weir_settings_set_path (WeirSettings *self, const char *key, const char *path);

/* Returns where old versions go while the list saves to @folder, or NULL if they are not kept. A
 * relative "backup-dir" is inside @folder, so that it follows the list to another folder. */
char *weir_settings_dup_backup_folder (WeirSettings *self, const char *folder);

/* The result is never NULL. weir-header.h describes the format of a header. */
const char *const *weir_settings_get_headers (WeirSettings *self);
void weir_settings_set_headers (WeirSettings *self, const char *const *headers);

/* The folder in the result is the one the user chose, or else the default folder, which may be
 * NULL. The folder has not yet passed weir_download_folder_check_async(). */
WeirOptions *weir_settings_dup_options (WeirSettings *self);

G_END_DECLS
