#include "weir-access.h"

#include "weir-file-system.h"
#include "weir-worker.h"

#define WATCH_INTERVAL (2 * G_TIME_SPAN_SECOND)

struct _WeirSetupWorker
{
  WeirTransport *transport;
  WeirClock *clock;
  const WeirSetupWorkerFuncs *funcs;
  gpointer owner;
  WeirWorker *worker; /* Owned, as are the rest. */

  WeirOptions *last;
  gboolean files_are_stale;
  guint n_applying;

  WeirAlarm *alarm;
  char *watched; /* Nullable. */
  gint64 room;
  guint n_probes;
};

typedef struct
{
  WeirSetupWorker *worker;
  WeirOptions *options; /* Owned, as is the next. */
  WeirOptions *before;  /* NULL if every file is to be read. */
  gboolean new_folder;
  gpointer access;
  GError *error;
} Change;

typedef struct
{
  WeirSetupWorker *worker;
  char *folder; /* Owned. */
  gint64 room;
  gboolean mended;
} Probe;

gboolean
weir_setup_worker_apply_now (WeirSetupWorker *self, const WeirOptions *options, GError **error)
{
  WeirTransportInterface *transport = WEIR_TRANSPORT_GET_IFACE (self->transport);

  self->last = weir_options_copy (options);
  transport->set_access (self->transport,
                         transport->load_access (self->transport, options, NULL, error));
  return *error == NULL;
}

static void
load (gpointer data)
{
  Change *change = data;

  change->access = WEIR_TRANSPORT_GET_IFACE (change->worker->transport)
                       ->load_access (change->worker->transport, change->options, change->before,
                                      &change->error);

  /* If this fails, the first download says so and pauses the run. */
  if (change->new_folder)
    g_mkdir_with_parents (change->options->folder, 0777);

  /* So that it is known where the folder was mounted, before any reply has come. */
  if (change->options->folder != NULL)
    weir_file_system_check_folder (change->options->folder, 0, NULL);
}

static void
on_loaded (gpointer data)
{
  g_autofree Change *change = data;
  g_autoptr (GError) error = change->error;
  WeirSetupWorker *self = change->worker;

  weir_options_free (change->options);
  g_clear_pointer (&change->before, weir_options_free);
  WEIR_TRANSPORT_GET_IFACE (self->transport)->set_access (self->transport, change->access);
  self->n_applying--;
  self->funcs->applied (error, self->owner);
}

void
weir_setup_worker_apply (WeirSetupWorker *self, const WeirOptions *options)
{
  Change change = { self, weir_options_copy (options), self->last,
                    options->folder != NULL &&
                        g_strcmp0 (options->folder, self->last->folder) != 0 };

  if (self->files_are_stale)
    g_clear_pointer (&change.before, weir_options_free);
  self->files_are_stale = FALSE;
  self->last = weir_options_copy (options);
  self->n_applying++;
  weir_worker_push (self->worker, load, on_loaded, g_memdup2 (&change, sizeof change));
}

void
weir_setup_worker_forget_files (WeirSetupWorker *self)
{
  self->files_are_stale = TRUE;
}

static void
check_folder (gpointer data)
{
  Probe *probe = data;

  probe->mended = weir_file_system_check_folder (probe->folder, probe->room, NULL);
}

static void
on_folder_checked (gpointer data)
{
  g_autofree Probe *probe = data;
  WeirSetupWorker *self = probe->worker;

  self->n_probes--;
  g_free (probe->folder);
  if (self->watched != NULL && probe->mended)
    self->funcs->folder_mended (self->owner);
  else if (self->watched != NULL)
    weir_alarm_set (self->alarm, weir_clock_get_time (self->clock) + WATCH_INTERVAL);
}

static void
probe_folder (gpointer user_data)
{
  WeirSetupWorker *self = user_data;
  Probe probe = { self, g_strdup (self->watched), self->room };

  self->n_probes++;
  weir_worker_push (self->worker, check_folder, on_folder_checked,
                    g_memdup2 (&probe, sizeof probe));
}

void
weir_setup_worker_watch_folder (WeirSetupWorker *self, const char *folder, gint64 room, gint64 wait)
{
  g_free (self->watched);
  self->watched = g_strdup (folder);
  self->room = room;
  weir_alarm_set (self->alarm,
                  folder != NULL ? weir_clock_get_time (self->clock) + wait : WEIR_NEVER);
}

gboolean
weir_setup_worker_is_applying (WeirSetupWorker *self)
{
  return self->n_applying > 0;
}

gboolean
weir_setup_worker_is_idle (WeirSetupWorker *self)
{
  return self->n_applying + self->n_probes == 0;
}

WeirSetupWorker *
weir_setup_worker_new (WeirTransport *transport,
                       WeirClock *clock,
                       WeirMailbox *home,
                       const WeirSetupWorkerFuncs *funcs,
                       gpointer owner)
{
  WeirSetupWorker *self = g_new (WeirSetupWorker, 1);

  *self = (WeirSetupWorker){ transport,
                             clock,
                             funcs,
                             owner,
                             weir_worker_new (home),
                             .alarm = weir_alarm_new (clock, probe_folder, self) };
  return self;
}

void
weir_setup_worker_free (WeirSetupWorker *self)
{
  weir_worker_free (self->worker);
  weir_alarm_free (self->alarm);
  g_clear_pointer (&self->last, weir_options_free);
  g_free (self->watched);
  g_free (self);
}
