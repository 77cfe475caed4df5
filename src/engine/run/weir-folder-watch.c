#include "weir-folder-watch.h"

#include "weir-error.h"
#include "weir-file-system.h"

#define INTERVAL (2 * G_TIME_SPAN_SECOND)
/* A folder that is over its quota looks mended when it is not. So the watch waits longer each
 * time that the trouble comes back. */
#define LONGEST_FIRST_WAIT (30 * G_TIME_SPAN_SECOND)

struct _WeirFolderWatch
{
  WeirListTools *tools; /* (unowned) */
  WeirWorker *worker;   /* (owned) */
  WeirAlarm *alarm; /* (owned) The alarm begins a look, or rings because the current look hangs. */
  gboolean awaits_mending;
  gint64 needed_bytes;
  gint64 first_wait;

  /* The worker uses the following members during a look. */
  char *folder; /* (owned) (nullable) NULL between looks. */
  gint64 bytes;
  gboolean is_usable;
};

static void
ring_after (WeirFolderWatch *self, gint64 wait)
{
  const WeirListTools *tools = self->tools;
  gboolean is_wanted = tools->mode == WEIR_ENGINE_INTERACTIVE &&
                       (tools->state == WEIR_RUN_RUNNING || self->awaits_mending);

  weir_alarm_set (self->alarm, is_wanted ? weir_list_tools_now (tools) + wait : WEIR_NEVER);
}

static void
look (gpointer data)
{
  WeirFolderWatch *self = data;

  self->is_usable = weir_file_system_check_folder (self->folder, self->bytes, NULL);
}

static void
on_looked (gpointer data)
{
  WeirFolderWatch *self = data;

  g_clear_pointer (&self->folder, g_free);
  if (self->awaits_mending && self->is_usable && self->bytes >= self->needed_bytes)
    self->tools->on_change (self->tools, WEIR_CHANGE_FOLDER_WORKS);
  else
    ring_after (self, INTERVAL);
}

static void
on_alarm (gpointer data)
{
  WeirFolderWatch *self = data;
  const char *folder = self->tools->options->folder;

  /* A look that hangs on a folder that the user has since left is no reason to pause. */
  if (self->folder != NULL && g_strcmp0 (self->folder, folder) == 0)
    {
      g_autofree char *message = weir_error_describe_hang (folder);

      self->tools->on_trouble (self->tools, message, 0);
    }
  if (self->folder != NULL || folder == NULL)
    return;
  self->folder = g_strdup (folder);
  /* Asking for free space reaches the drive, where other calls may be answered from a cache. */
  self->bytes = MAX (self->needed_bytes, 1);
  weir_worker_push (self->worker, look, on_looked, self);
  ring_after (self, WEIR_FOLDER_HANG_TIME);
}

void
weir_folder_watch_follow_state (WeirFolderWatch *self)
{
  self->awaits_mending = FALSE;
  self->needed_bytes = 0;
  if (self->tools->state == WEIR_RUN_IDLE)
    self->first_wait = 0;
  ring_after (self, self->folder != NULL ? WEIR_FOLDER_HANG_TIME : INTERVAL);
}

void
weir_folder_watch_await_mending (WeirFolderWatch *self, gint64 bytes)
{
  self->awaits_mending = TRUE;
  self->needed_bytes = bytes;
  self->first_wait = CLAMP (self->first_wait * 2, INTERVAL, LONGEST_FIRST_WAIT);
  ring_after (self, self->first_wait);
}

WeirFolderWatch *
weir_folder_watch_new (WeirListTools *tools)
{
  WeirFolderWatch *self = g_new0 (WeirFolderWatch, 1);

  self->tools = tools;
  self->worker = weir_worker_new (tools->home);
  self->alarm = weir_alarm_new (tools->clock, on_alarm, self);
  return self;
}

void
weir_folder_watch_free (WeirFolderWatch *self)
{
  weir_worker_free (self->worker);
  weir_alarm_free (self->alarm);
  g_free (self);
}
