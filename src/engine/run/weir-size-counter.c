#include "weir-size-counter.h"

#include <sys/statvfs.h>

#include "weir-queries.h"
#include "weir-store-upkeep.h"

#define SHORTEST_REST (300 * G_TIME_SPAN_MILLISECOND)

/* After a count, the counter rests this many times as long as the count took. */
#define REST_FACTOR 20

struct _WeirSizeCounter
{
  WeirListTools *tools; /* (unowned) */
  WeirWorker *worker;   /* (owned) */
  WeirAlarm *alarm;     /* (owned) */

  /* The worker uses the next two members while it counts. */
  char *counted_folder; /* (owned) (nullable) */
  WeirSizes counting;
  gint64 started; /* When the current count began, or 0 if there is none. */
  gint64 rest;
  gboolean is_stale;

  WeirSizes sizes;
  WeirSizes ended_before; /* The run's ended sizes at the time of the last count. */
};

gboolean
weir_size_counter_count (WeirStore *store,
                         const char *folder,
                         WeirSizes *sizes,
                         GCancellable *cancellable,
                         GError **error)
{
  struct statvfs drive;
  gboolean is_known = folder != NULL && statvfs (folder, &drive) == 0 && drive.f_blocks > 0;

  *sizes = (WeirSizes){ .free_space = is_known ? (gint64) (drive.f_bavail * drive.f_frsize) : -1 };
  return weir_query_each_span (store, NULL, weir_store_add_up_sizes, sizes, cancellable, error);
}

static void
count (gpointer data)
{
  WeirSizeCounter *self = data;

  weir_size_counter_count (self->tools->store, self->counted_folder, &self->counting,
                           self->tools->closing, NULL);
}

static void
schedule (WeirSizeCounter *self)
{
  if (self->is_stale && self->started == 0 && weir_alarm_get_time (self->alarm) == WEIR_NEVER)
    weir_alarm_set (self->alarm,
                    weir_list_tools_now (self->tools) + MAX (self->rest, SHORTEST_REST));
}

static void
on_counted (gpointer data)
{
  WeirSizeCounter *self = data;

  self->sizes = self->counting;
  self->ended_before = self->tools->totals.ended;
  self->rest = (g_get_monotonic_time () - self->started) * REST_FACTOR;
  self->started = 0;
  schedule (self);
  self->tools->on_change (self->tools, WEIR_CHANGE_PROGRESS);
}

static void
start (gpointer data)
{
  WeirSizeCounter *self = data;

  if (g_cancellable_is_cancelled (self->tools->closing))
    return;

  g_free (self->counted_folder);
  self->counted_folder = g_strdup (self->tools->options->folder);
  self->is_stale = FALSE;
  self->started = g_get_monotonic_time ();
  weir_worker_push (self->worker, count, on_counted, self);
}

void
weir_size_counter_count_soon (WeirSizeCounter *self)
{
  self->is_stale = TRUE;
  schedule (self);
}

WeirSizes
weir_size_counter_get (WeirSizeCounter *self)
{
  const WeirSizes *ended = &self->tools->totals.ended;
  const WeirSizes *before = &self->ended_before;
  guint64 saved = ended->saved_bytes - before->saved_bytes;
  WeirSizes sizes = self->sizes;

  sizes.files -= MIN (sizes.files, ended->files - before->files);
  sizes.unsized -= MIN (sizes.unsized, ended->unsized - before->unsized);
  sizes.bytes -= MIN (sizes.bytes, ended->bytes - before->bytes);
  sizes.saved_bytes += saved;
  if (sizes.free_space > 0)
    sizes.free_space -= (gint64) MIN ((guint64) sizes.free_space, saved);
  return sizes;
}

WeirSizeCounter *
weir_size_counter_new (WeirListTools *tools)
{
  WeirSizeCounter *self = g_new0 (WeirSizeCounter, 1);

  self->tools = tools;
  self->worker = weir_worker_new (tools->home);
  self->alarm = weir_alarm_new (tools->clock, start, self);
  self->sizes.free_space = -1;
  return self;
}

void
weir_size_counter_free (WeirSizeCounter *self)
{
  weir_worker_free (self->worker);
  weir_alarm_free (self->alarm);
  g_free (self->counted_folder);
  g_free (self);
}
