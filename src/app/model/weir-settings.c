#include "config.h"

#include "weir-settings.h"

#include <glib/gi18n-lib.h>

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

#include "weir-download-folder.h"
#include "weir-header.h"
#include "weir-keyring.h"
#include "weir-option-table.h"
#include "weir-text.h"

struct _WeirSettings
{
  GObject parent_instance;

  char *id;
  GSettings *keys;
  GSettings *own_keys;
  GSettingsSchema *own_schema;
  GStrv headers;
  gboolean loading;
  gboolean is_kept;
  gboolean headers_edited; /* What the keyring had is out of date. */
  gboolean saving;
  gboolean save_again;
};

G_DEFINE_FINAL_TYPE (WeirSettings, weir_settings, G_TYPE_OBJECT)

static guint options_changed_signal;

/* The schema that came with this program wins over that of another installed version. It is in
 * share/weir beside the program's folder, or in the build tree that the program runs from. */
static GSettingsSchema *
find_schema (const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = g_canonicalize_filename ("../../../data/gschemas.compiled", program);
  g_autofree char *folder = g_canonicalize_filename (
      g_file_test (built, G_FILE_TEST_EXISTS) ? "../../../data" : "../../share/" GETTEXT_PACKAGE,
      program);
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
  GSettingsSchema *schema =
      source != NULL ? g_settings_schema_source_lookup (source, name, FALSE) : NULL;

  if (schema == NULL)
    g_error ("The settings schema %s is missing: install Weir again", name);
  return schema;
}

static void
on_key_changed (WeirSettings *self, const char *key, GSettings *keys)
{
  if (keys == weir_settings_get_keys_with (self, key) && !g_str_has_prefix (key, "window-") &&
      !g_str_equal (key, "headers-saved"))
    g_signal_emit (self, options_changed_signal, 0);
}

static void
take_headers (WeirSettings *self, GStrv headers)
{
  g_strfreev (self->headers);
  self->headers = headers;
  g_signal_emit (self, options_changed_signal, 0);
}

static void
on_headers_found (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSettings) self = user_data;
  g_auto (GStrv) lines = weir_keyring_look_up_finish (result, NULL);
  g_autoptr (GStrvBuilder) headers = g_strv_builder_new ();

  self->loading = FALSE;
  if (lines == NULL || self->headers_edited)
    {
      g_signal_emit (self, options_changed_signal, 0);
      return;
    }
  /* Other programs can edit the keyring. */
  for (GStrv line = lines; *line != NULL; line++)
    if (weir_header_check (*line, NULL))
      g_strv_builder_add (headers, *line);
  take_headers (self, g_strv_builder_end (headers));
}

static void save_headers (WeirSettings *self);

static void
on_headers_saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSettings) self = user_data;

  self->saving = FALSE;
  if (self->save_again)
    save_headers (self);
  else if (!weir_keyring_change_finish (result, NULL))
    g_settings_reset (self->own_keys, "headers-saved");
  if (g_application_get_default () != NULL)
    g_application_release (g_application_get_default ());
}

/* One write at a time, so that an older one cannot land last. */
static void
save_headers (WeirSettings *self)
{
  self->save_again = self->saving;
  if (self->saving)
    return;
  self->saving = TRUE;

  /* Quitting must not leave a removed token in the keyring. */
  if (g_application_get_default () != NULL)
    g_application_hold (g_application_get_default ());
  g_settings_set_boolean (self->own_keys, "headers-saved", self->headers[0] != NULL);
  weir_keyring_save_async (WEIR_SECRET_HEADERS, self->id, weir_settings_get_headers (self),
                           on_headers_saved, g_object_ref (self));
}

static void
weir_settings_finalize (GObject *object)
{
  WeirSettings *self = WEIR_SETTINGS (object);

  g_free (self->id);
  g_object_unref (self->keys);
  g_object_unref (self->own_keys);
  g_settings_schema_unref (self->own_schema);
  g_strfreev (self->headers);
  G_OBJECT_CLASS (weir_settings_parent_class)->finalize (object);
}

static void
weir_settings_class_init (WeirSettingsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_settings_finalize;
  options_changed_signal = g_signal_new ("options-changed", WEIR_TYPE_SETTINGS, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weir_settings_init (WeirSettings *self)
{
  self->headers = g_new0 (char *, 1);
}

static WeirSettings *
new_with_backend (GSettingsBackend *backend, const char *id)
{
  WeirSettings *self = g_object_new (WEIR_TYPE_SETTINGS, NULL);
  g_autoptr (GSettingsSchema) schema = find_schema (WEIR_APP_ID);
  g_autofree char *path =
      g_strconcat (g_settings_schema_get_path (schema), "lists/", id, "/", NULL);

  self->id = g_strdup (id);
  self->own_schema = find_schema (WEIR_APP_ID ".List");
  self->keys = g_settings_new_full (schema, backend, NULL);
  self->own_keys = *id != '\0' ? g_settings_new_full (self->own_schema, backend, path)
                               : g_object_ref (self->keys);
  g_signal_connect_object (self->keys, "changed", G_CALLBACK (on_key_changed), self,
                           G_CONNECT_SWAPPED);
  if (self->own_keys != self->keys)
    g_signal_connect_object (self->own_keys, "changed", G_CALLBACK (on_key_changed), self,
                             G_CONNECT_SWAPPED);
  return self;
}

WeirSettings *
weir_settings_new (const char *id)
{
  WeirSettings *self = new_with_backend (NULL, id);

  self->is_kept = TRUE;
  self->loading = g_settings_get_boolean (self->own_keys, "headers-saved");
  if (self->loading)
    weir_keyring_look_up_async (WEIR_SECRET_HEADERS, id, NULL, on_headers_found,
                                g_object_ref (self));
  return self;
}

GStrv
weir_settings_dup_list_ids (void)
{
  g_autoptr (WeirSettings) settings = new_with_backend (NULL, "");

  return g_settings_get_strv (settings->keys, "lists");
}

WeirSettings *
weir_settings_new_in_memory (void)
{
  g_autoptr (GSettingsBackend) backend = g_memory_settings_backend_new ();

  return new_with_backend (backend, "");
}

GSettings *
weir_settings_get_keys (WeirSettings *self)
{
  return self->keys;
}

GSettings *
weir_settings_get_keys_with (WeirSettings *self, const char *key)
{
  return g_settings_schema_has_key (self->own_schema, key) ? self->own_keys : self->keys;
}

gboolean
weir_settings_is_kept (WeirSettings *self)
{
  return self->is_kept;
}

const char *
weir_settings_get_id (WeirSettings *self)
{
  return self->id;
}

char *
weir_settings_dup_name (WeirSettings *self)
{
  g_autofree char *name = g_settings_get_string (self->own_keys, "name");

  return weir_text_printable (*name != '\0' ? name : _ ("First List"));
}

void
weir_settings_set_name (WeirSettings *self, const char *name)
{
  g_settings_set_string (self->own_keys, "name", name);
}

gboolean
weir_settings_is_auto (WeirSettings *self)
{
  g_autoptr (GVariant) is_auto = g_settings_get_user_value (self->keys, "auto");
  g_autoptr (GVariant) jobs = g_settings_get_user_value (self->keys, "jobs");

  return (is_auto != NULL || jobs == NULL) && g_settings_get_boolean (self->keys, "auto");
}

gboolean
weir_settings_is_loading (WeirSettings *self)
{
  return self->loading;
}

void
weir_settings_erase (WeirSettings *self)
{
  g_auto (GStrv) keys = g_settings_schema_list_keys (self->own_schema);

  if (g_settings_get_boolean (self->own_keys, "headers-saved"))
    weir_settings_set_headers (self, (const char *[]){ NULL });
  for (GStrv key = keys; *key != NULL; key++)
    g_settings_reset (self->own_keys, *key);
}

char *
weir_settings_dup_path (WeirSettings *self, const char *key)
{
  g_autofree char *name = g_settings_get_string (weir_settings_get_keys_with (self, key), key);
  g_autoptr (GFile) file = *name != '\0' ? g_file_parse_name (name) : NULL;

  return file != NULL ? g_file_get_path (file) : NULL;
}

void
weir_settings_set_path (WeirSettings *self, const char *key, const char *path)
{
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;
  g_autofree char *name = file != NULL ? g_file_get_parse_name (file) : NULL;

  g_settings_set_string (weir_settings_get_keys_with (self, key), key, name != NULL ? name : "");
}

char *
weir_settings_dup_backup_folder (WeirSettings *self, const char *folder)
{
  g_autofree char *name = g_settings_get_string (self->own_keys, "backup-dir");
  g_autofree char *relative = NULL;

  if (*name == '\0' || *name == '~' || g_path_is_absolute (name) ||
      g_str_has_prefix (name, "file:"))
    return weir_settings_dup_path (self, "backup-dir");
  relative = g_filename_from_utf8 (name, -1, NULL, NULL, NULL);
  return folder != NULL ? g_canonicalize_filename (relative != NULL ? relative : name, folder)
                        : NULL;
}

const char *const *
weir_settings_get_headers (WeirSettings *self)
{
  return (const char *const *) self->headers;
}

void
weir_settings_set_headers (WeirSettings *self, const char *const *headers)
{
  self->headers_edited = TRUE;
  take_headers (self, g_strdupv ((GStrv) headers));
  if (self->is_kept)
    save_headers (self);
}

static void
read_option (WeirSettings *self, const WeirOption *option, WeirOptions *options)
{
  const char *key = option->key != NULL ? option->key : option->flag;
  g_autoptr (GVariant) value = g_settings_get_value (weir_settings_get_keys_with (self, key), key);
  char **text = weir_option_find_text (option, options);

  if (option->type == WEIR_OPTION_PATH)
    *text = weir_settings_dup_path (self, key);
  else if (option->type == WEIR_OPTION_TEXT)
    {
      /* A paste can bring a line end along, which would end a header. */
      *text = g_strstrip (g_strdelimit (g_variant_dup_string (value, NULL), "\r\n", ' '));
      if (**text == '\0')
        g_clear_pointer (text, g_free);
    }
  else if (option->type == WEIR_OPTION_EXISTING)
    weir_option_parse (option, options, g_variant_get_string (value, NULL), NULL);
  else if (option->type == WEIR_OPTION_FLAG)
    weir_option_set_number (option, options, g_variant_get_boolean (value));
  else if (g_variant_is_of_type (value, G_VARIANT_TYPE_DOUBLE))
    weir_option_set_number (option, options, g_variant_get_double (value));
  else /* The setting for a rate is in kilobytes a second. */
    weir_option_set_number (option, options,
                            g_variant_get_int32 (value) *
                                (option->type == WEIR_OPTION_RATE ? 1000.0 : 1));
}

WeirOptions *
weir_settings_dup_options (WeirSettings *self)
{
  WeirOptions *options = weir_options_new ();
  g_autoptr (GVariant) patience = g_settings_get_user_value (self->keys, "patience");

  for (const WeirOption *option = weir_option_table; option->flag != NULL; option++)
    read_option (self, option, options);
  if (options->folder == NULL)
    options->folder = weir_download_folder_dup_default ();
  g_free (options->backup_folder);
  options->backup_folder = weir_settings_dup_backup_folder (self, options->folder);
  if (weir_settings_is_auto (self))
    options->jobs = WEIR_JOBS_AUTO;
  if (options->retries == 0 && patience == NULL)
    options->patience = 0;
  options->record = self->is_kept && !g_settings_get_boolean (self->own_keys, "no-record")
                        ? WEIR_RECORD_ALWAYS
                        : WEIR_RECORD_READ_ONLY;
  options->limits_file = self->is_kept ? weir_options_dup_limits_file () : NULL;
  options->headers = self->headers[0] != NULL ? g_strdupv (self->headers) : NULL;
  return options;
}
