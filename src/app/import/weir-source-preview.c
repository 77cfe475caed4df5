#include "weir-source-preview.h"

#include "weir-header.h"
#include "weir-login-prompter.h"

struct _WeirSourcePreview
{
  GObject parent_instance;

  GtkWidget *parent;           /* (unowned) (nullable) NULL once the preview is closed. */
  WeirWorkspace *workspace;    /* (owned) */
  char *address;               /* (owned) */
  WeirSelection *selection;    /* (owned) */
  WeirEngine *engine;          /* (owned) (nullable) Set while the engine is open. */
  WeirLoginPrompter *prompter; /* (owned) (nullable) Set while the engine is open. */
};

enum
{
  SAVED,
  EVENTS,
  PROBLEM,
  FINISHED,
  N_SIGNALS,
};

G_DEFINE_FINAL_TYPE (WeirSourcePreview, weir_source_preview, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

static void
on_events (WeirSourcePreview *self, GPtrArray *events)
{
  g_signal_emit (self, signals[EVENTS], 0, events);
}

static void
on_finished (WeirSourcePreview *self)
{
  g_signal_emit (self, signals[FINISHED], 0);
}

static void
on_closed (GObject *engine, GAsyncResult *result, gpointer unused)
{
  weir_engine_close_finish (WEIR_ENGINE (engine), result, NULL);
  g_object_unref (engine);
  g_application_release (g_application_get_default ());
}

static void
close_engine (WeirSourcePreview *self)
{
  g_clear_object (&self->prompter);
  if (self->engine == NULL)
    return;
  g_signal_handlers_disconnect_by_data (self->engine, self);
  weir_engine_close_async (g_steal_pointer (&self->engine), on_closed, NULL);
}

static void
on_imported (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSourcePreview) self = user_data;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);

  if (self->parent != NULL && report->error != NULL)
    g_signal_emit (self, signals[PROBLEM], 0, report->error->message);
}

static void
list (WeirSourcePreview *self, WeirImport import)
{
  const char *urls[] = { self->address, NULL };

  import.urls = urls;
  weir_engine_import_async (self->engine, &import, NULL, on_imported, g_object_ref (self));
  weir_engine_start (self->engine);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSourcePreview) self = user_data;
  g_autoptr (GError) error = NULL;

  self->engine = weir_engine_open_finish (result, &error);
  if (self->engine == NULL)
    g_application_release (g_application_get_default ());
  if (self->parent == NULL)
    close_engine (self);
  else if (self->engine == NULL)
    {
      g_signal_emit (self, signals[PROBLEM], 0, error->message);
      on_finished (self);
    }
  else
    {
      self->prompter = weir_login_prompter_new (self->engine, self->parent);
      g_signal_connect_swapped (self->engine, "events", G_CALLBACK (on_events), self);
      g_signal_connect_swapped (self->engine, "finished", G_CALLBACK (on_finished), self);
      list (self, (WeirImport){ .recursive = TRUE, .selection = self->selection });
    }
}

static void
open_engine (WeirSourcePreview *self)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (self->workspace));
  const WeirProgress *progress = weir_workspace_get_progress (self->workspace);

  g_clear_pointer (&options->folder, g_free);
  options->no_proxy = weir_workspace_is_scratch (self->workspace);
  options->fail_fast = FALSE;
  /* A header that names no host is for the list's own site, which this address may not be on. */
  if (progress->first_site != NULL)
    {
      g_auto (GStrv) headers = options->headers;

      options->headers =
          weir_headers_bind ((const char *const *) headers,
                             progress->second_site == NULL ? progress->first_site : NULL);
    }
  g_application_hold (g_application_get_default ());
  weir_engine_open_async (NULL, NULL, WEIR_ENGINE_PREVIEW, options, NULL, on_opened,
                          g_object_ref (self));
}

static void
on_saved_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSourcePreview) self = user_data;
  g_autoptr (GHashTable) saved = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (self->parent == NULL)
    return;
  if (saved != NULL)
    g_signal_emit (self, signals[SAVED], 0, saved);
  open_engine (self);
}

static void
find_saved (WeirEngine *engine, gpointer data)
{
  WeirSourcePreview *self = data;

  weir_engine_find_saved_async (engine, self->address, on_saved_found, g_object_ref (self));
}

static void
weir_source_preview_finalize (GObject *object)
{
  WeirSourcePreview *self = WEIR_SOURCE_PREVIEW (object);

  g_object_unref (self->workspace);
  g_free (self->address);
  weir_selection_free (self->selection);
  G_OBJECT_CLASS (weir_source_preview_parent_class)->finalize (object);
}

static guint
new_signal (const char *name, GType type)
{
  return g_signal_new (name, WEIR_TYPE_SOURCE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, type != G_TYPE_NONE, type);
}

static void
weir_source_preview_class_init (WeirSourcePreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_source_preview_finalize;
  signals[SAVED] = new_signal ("saved", G_TYPE_HASH_TABLE);
  signals[EVENTS] = new_signal ("events", G_TYPE_PTR_ARRAY);
  signals[PROBLEM] = new_signal ("problem", G_TYPE_STRING);
  signals[FINISHED] = new_signal ("finished", G_TYPE_NONE);
}

static void
weir_source_preview_init (WeirSourcePreview *self)
{
}

/* Returns a selection of everything, as deep as @chosen goes and with the same zips opened. */
static WeirSelection *
widen (const WeirSelection *chosen)
{
  WeirSelection *wide = g_new0 (WeirSelection, 1);
  g_autoptr (GStrvBuilder) zips = g_strv_builder_new ();

  wide->depth = weir_selection_get_depth (chosen);
  for (; chosen != NULL; chosen = chosen->other)
    {
      wide->opens_zips |= chosen->opens_zips;
      if (chosen->opened_zips != NULL)
        g_strv_builder_addv (zips, (const char **) chosen->opened_zips);
    }
  wide->opened_zips = g_strv_builder_end (zips);
  return wide;
}

WeirSourcePreview *
weir_source_preview_new (GtkWidget *parent,
                         WeirWorkspace *workspace,
                         const char *address,
                         const WeirSelection *selection)
{
  WeirSourcePreview *self = g_object_new (WEIR_TYPE_SOURCE_PREVIEW, NULL);

  self->parent = parent;
  self->workspace = g_object_ref (workspace);
  self->address = g_strdup (address);
  self->selection = widen (selection);
  weir_workspace_request (workspace, find_saved, g_object_ref (self), g_object_unref);
  return self;
}

void
weir_source_preview_close (WeirSourcePreview *self)
{
  self->parent = NULL;
  close_engine (self);
  g_object_unref (self);
}

void
weir_source_preview_open_zip (WeirSourcePreview *self, const char *path)
{
  if (self->engine != NULL)
    list (self, (WeirImport){ .zip_path = path });
}

gboolean
weir_source_preview_was_declined (WeirSourcePreview *self)
{
  return self->prompter != NULL && weir_login_prompter_has_declined (self->prompter);
}
