#include "weir-demo-workspace.h"

#include <ftw.h>
#include <stdio.h>

#include "weir-demo.h"

#define OPEN_FOLDERS 16

typedef struct
{
  WeirDemo *server; /* (owned) */
  char *folder;     /* (owned) */
} Props;

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  remove (path);
  return 0;
}

static void
clear_up_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_autofree Props *props = data;

  weir_demo_free (props->server);
  nftw (props->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  g_free (props->folder);
  g_task_return_boolean (task, TRUE);
}

static void
on_cleared_up (GObject *application, GAsyncResult *result, gpointer user_data)
{
  g_application_release (G_APPLICATION (application));
}

static void
clear_up (Props *props)
{
  g_autoptr (GTask) task = g_task_new (g_application_get_default (), NULL, on_cleared_up, NULL);

  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, props, NULL);
  g_task_run_in_thread (task, clear_up_in_thread);
}

static void
import_samples (WeirEngine *engine, gpointer server)
{
  weir_engine_import_async (engine, &(WeirImport){ .urls = weir_demo_get_urls (server) }, NULL,
                            NULL, NULL);
}

static WeirSettings *
make_settings (const char *folder)
{
  WeirSettings *settings = weir_settings_new_in_memory ();
  GSettings *keys = weir_settings_get_keys (settings);

  weir_settings_set_path (settings, "folder", folder);
  g_settings_set_int (keys, "jobs", WEIR_DEMO_JOBS);
  g_settings_set_int (keys, "timeout", WEIR_DEMO_TIMEOUT / G_TIME_SPAN_SECOND);
  g_settings_set_int (keys, "retries", WEIR_DEMO_RETRIES);
  return settings;
}

WeirWorkspace *
weir_demo_workspace_new (GError **error)
{
  g_autoptr (WeirDemo) server = weir_demo_new (error);
  char *folder = server != NULL ? g_dir_make_tmp ("weir-demo-XXXXXX", error) : NULL;
  g_autoptr (WeirSettings) settings = NULL;
  WeirWorkspace *workspace;
  Props *props;

  if (folder == NULL)
    return NULL;
  props = g_new (Props, 1);
  *props = (Props){ g_steal_pointer (&server), folder };

  settings = make_settings (folder);
  workspace = weir_workspace_new (settings, NULL, NULL);
  g_object_set_data_full (G_OBJECT (workspace), "weir-demo-folder",
                          weir_demo_dup_folder_url (props->server), g_free);
  g_signal_connect_swapped (workspace, "closed", G_CALLBACK (clear_up), props);
  weir_workspace_request (workspace, import_samples, props->server, NULL);
  weir_workspace_start (workspace);
  return workspace;
}

const char *
weir_demo_workspace_get_folder_url (WeirWorkspace *workspace)
{
  return g_object_get_data (G_OBJECT (workspace), "weir-demo-folder");
}
