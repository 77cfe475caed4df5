#include "config.h"

#include "weir-splitter.h"

#include <glib/gi18n-lib.h>

#include "weir-mirrors.h"
#include "weir-url.h"
#include "weir-verbose.h"

/* Pieces get their buffers as if at most this many requests ran, so that their writes stay
 * large. */
#define MOST_READERS 128

/* If its host rests for at most this long, a file with no piece under way waits in its slot. For
 * a longer rest, the file gives up the slot. */
#define SHORT_REST (2 * G_TIME_SPAN_SECOND)

struct _WeirSplitter
{
  WeirListTools *tools; /* (unowned) */
  WeirShare *share;     /* (unowned) */
  WeirFeeder *feeder;   /* (unowned) */
  WeirJobs *jobs;       /* (unowned) */

  GQueue slots;      /* (unowned) The piece slots that have not been dismissed, the newest first. */
  guint n_slots;     /* The number of piece slots, including the dismissed ones. */
  gboolean has_work; /* The last review found a file that can be split. */
};

struct _WeirPieceSlot
{
  WeirSplitter *splitter; /* (unowned) */
  WeirHostQueue *queue;   /* (unowned) */
  WeirJob *job;           /* (unowned) Valid only until the piece has ended. */
  guint link;
  WeirHelper helper;
  WeirStretch plan;
  double time_left;

  GTask *task;      /* (owned) (nullable) NULL if the piece uses the attempt's own slot. */
  WeirPiece *piece; /* (unowned) */
  WeirTunerTicket ticket;
  gboolean answered;
};

static gint64
now (const WeirSplitter *self)
{
  return weir_list_tools_now (self->tools);
}

static guint
subtract (guint number, guint other)
{
  return number - MIN (number, other);
}

/* ---- What waiting files need ---- */

static guint
count_slots (const WeirSplitter *self, const WeirHostQueue *queue)
{
  guint count = 0;

  for (const GList *link = self->slots.head; link != NULL; link = link->next)
    count += ((WeirPieceSlot *) link->data)->queue == queue;
  return count;
}

static void
dismiss (WeirSplitter *self, WeirPieceSlot *slot)
{
  g_queue_remove (&self->slots, slot);
  weir_piece_dismiss (slot->piece);
}

/* Pieces that are on their way out still count as running. */
static void
take_back (WeirSplitter *self)
{
  WeirLoad all = weir_share_get_total_load (self->share, TRUE);
  guint spare = subtract (all.limit, subtract (all.running, self->n_slots) + all.wanted);

  for (GList *link = self->slots.head, *next; link != NULL; link = next)
    {
      WeirHostQueue *queue = ((WeirPieceSlot *) link->data)->queue;
      WeirLoad load = weir_scheduler_get_host_load (queue->host);

      next = link->next;
      if (subtract (load.running, queue->n_pieces) + load.wanted + count_slots (self, queue) >
          load.limit)
        dismiss (self, link->data);
    }
  while (self->slots.length > spare)
    dismiss (self, g_queue_peek_head (&self->slots));
}

void
weir_splitter_take_all_back (WeirSplitter *self)
{
  while (self->slots.length > 0)
    dismiss (self, self->slots.head->data);
}

/* ---- A piece's life ---- */

static void
on_received (gsize bytes, gpointer user_data)
{
  WeirPieceSlot *slot = user_data;

  slot->queue->speed.bytes += bytes;
  weir_run_totals_receive (&slot->splitter->tools->totals, bytes);
  weir_host_note_bytes (slot->queue->host, &slot->ticket, bytes);
}

static void
return_task (gpointer task)
{
  g_task_return_pointer (task, NULL, NULL);
  g_object_unref (task);
}

static void
on_ended (const WeirPieceEnd *end, gpointer user_data)
{
  WeirPieceSlot *slot = user_data;
  WeirSplitter *self = slot->splitter;
  WeirHostQueue *queue = slot->queue;

  slot->answered = end->answered;
  slot->job->retries.in_one_piece |= end->has_changed;
  if (!end->answered)
    weir_verbose (slot->job->file->links.url, "the piece from byte %" G_GINT64_FORMAT " %s",
                  slot->plan.start,
                  end->refused ? "was refused; fewer connections for now"
                               : "did not come as asked, or is needed no more");
  weir_host_state_note_allowance (queue->state, end->allowance, slot->ticket.started, now (self));
  if (end->retry_after > 0 && !end->answered)
    weir_host_state_rest (queue->state, now (self), end->retry_after,
                          _ ("too many requests at once"));
  weir_host_queue_apply_state (queue);

  g_queue_remove (&self->slots, slot);
  if (end->refused)
    weir_split_cap_lower (&queue->piece_cap,
                          queue->n_running - queue->n_pieces + count_slots (self, queue),
                          now (self));

  /* The task returns later, because the throttle would at once plan a new piece while the array
   * of pieces is still being changed. */
  if (slot->task != NULL)
    weir_mailbox_post (self->tools->home, return_task, slot->task);
  else
    g_free (slot);
}

static void
send_request (WeirPieceSlot *slot)
{
  WeirJob *job = slot->job;
  WeirSplittable file = job->attempt->splittable;
  g_autofree char *url = weir_mirrors_dup_link (job, slot->link);
  WeirRequest request = { .url = url,
                          .provenance = weir_file_get_provenance (job->file, url),
                          .offset = slot->plan.start,
                          .validator = slot->link == job->link ? file.validator : NULL,
                          .length = file.length,
                          .end = slot->plan.end };

  weir_verbose (url, "asks for the piece from byte %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                request.offset, request.end - 1);
  job->was_split = TRUE;
  slot->helper.received = on_received;
  slot->helper.ended = on_ended;
  slot->helper.user_data = slot;
  slot->piece = weir_pieces_add (file.pieces, &slot->helper, &request);
}

void
weir_piece_slot_start (WeirPieceSlot *slot, GTask *task)
{
  slot->task = task;
  slot->splitter->n_slots++;
  slot->ticket = weir_host_note_start (slot->queue->host);
  g_queue_push_head (&slot->splitter->slots, slot);
  send_request (slot);
}

void
weir_piece_slot_finish (WeirPieceSlot *slot)
{
  slot->splitter->n_slots--;
  weir_host_note_end (slot->queue->host, slot->ticket,
                      slot->answered ? WEIR_TUNER_SERVED : WEIR_TUNER_OTHER, 0);
  g_free (slot);
}

/* ---- Who is helped ---- */

static guint
count_free (const WeirSplitter *self, const WeirHostQueue *queue)
{
  WeirHostStanding standing = weir_host_queue_get_standing (queue);
  WeirLoad all = weir_share_get_total_load (self->share, FALSE);
  guint most = MIN (standing.allowance, weir_split_cap_get (&queue->piece_cap, now (self)));
  guint at_host =
      MIN (subtract (most, queue->n_running), subtract (queue->host->limit, queue->host->n_active));

  return standing.is_trusted ? MIN (at_host, subtract (all.limit, all.running)) : 0;
}

/* Fills in the rest of @slot, which already has its job, link and queue. A NULL queue stands for
 * a host that has not been met. Returns whether a further piece is of use. */
static gboolean
plan (WeirSplitter *self, WeirPieceSlot *slot)
{
  const WeirJob *job = slot->job;
  WeirSplittable file = job->attempt->splittable;
  guint most = job->retries.in_one_piece || !file.allows_gaps ? 1 : self->tools->options->split;
  guint n_free =
      slot->helper.in_own_slot + (slot->queue != NULL ? count_free (self, slot->queue) : 1);

  slot->splitter = self;
  slot->helper.mirror = slot->link == job->link ? 0 : slot->link + (slot->link < job->link);
  slot->helper.n_readers =
      MIN (weir_share_count_running (self->share) + MIN (n_free, most), MOST_READERS);
  return file.pieces != NULL && n_free > 0 &&
         weir_pieces_plan (file.pieces, &slot->helper, most, n_free, &slot->plan, &slot->time_left);
}

/* Only a checksum can show that two links have the same file. */
static gboolean
may_use (const WeirJob *job, guint link)
{
  return link == job->link ||
         (job->attempt->splittable.has_checksum && !(job->failed_links >> link & 1));
}

static char *
dup_host_name (const WeirJob *job, guint link)
{
  g_autofree char *url = weir_mirrors_dup_link (job, link);

  return weir_url_is_ftp (url) ? g_strdup ("") : weir_url_dup_host (url);
}

WeirPieceSlot *
weir_splitter_take (WeirSplitter *self, WeirHostQueue *queue)
{
  g_autoptr (GPtrArray) running =
      self->has_work ? weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT) : NULL;
  WeirPieceSlot best = { 0 };

  for (guint i = 0; running != NULL && i < running->len; i++)
    for (guint link = 0; link <= weir_mirrors_count (running->pdata[i]); link++)
      {
        WeirPieceSlot slot = { .queue = queue, .job = running->pdata[i], .link = link };
        g_autofree char *name = link != slot.job->link ? dup_host_name (slot.job, link) : NULL;

        if (g_str_equal (name != NULL ? name : slot.job->queue->host->name, queue->host->name) &&
            !slot.job->attempt->is_suspended && may_use (slot.job, link) && plan (self, &slot) &&
            slot.time_left > best.time_left)
          best = slot;
      }

  if (best.job == NULL || weir_feeder_is_visiting (self->feeder) ||
      weir_share_get_total_load (self->share, TRUE).wanted > 0)
    return NULL;
  return g_memdup2 (&best, sizeof best);
}

static void
use_own_slot (WeirSplitter *self, WeirJob *job, WeirPieces *pieces)
{
  WeirPieceSlot slot = { .queue = job->queue,
                         .job = job,
                         .link = job->link,
                         .helper = { .in_own_slot = TRUE },
                         .ticket.started = now (self) };

  WeirHostFacts facts = weir_jobs_get_facts (job->queue, NULL);

  if (job->queue->told_rest > now (self) + SHORT_REST)
    weir_pieces_note_closed (pieces);
  if (weir_host_queue_get_opening (job->queue) > now (self) || !plan (self, &slot))
    return;

  weir_host_state_note_start (job->queue->state, &facts);
  weir_host_queue_apply_state (job->queue);
  send_request (g_memdup2 (&slot, sizeof slot));
}

static void
offer_links (WeirSplitter *self, WeirJob *job)
{
  for (guint link = 0; link <= weir_mirrors_count (job); link++)
    {
      g_autofree char *name = may_use (job, link) ? dup_host_name (job, link) : g_strdup ("");
      WeirPieceSlot slot = { .queue = weir_feeder_find_host (self->feeder, name),
                             .job = job,
                             .link = link };
      WeirHostQueue *queue;

      if (name[0] == '\0' || !plan (self, &slot))
        continue;

      /* A mirror's host has no rows, so the feeder must be told to count it as finished.
       * Otherwise it would keep the run open. */
      queue = slot.queue != NULL ? slot.queue : weir_feeder_ensure_host (self->feeder, name);
      weir_throttle_key_offer (queue->key);
      weir_feeder_note_change (self->feeder, queue);
    }
}

void
weir_splitter_review (WeirSplitter *self)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  if (self->slots.length > 0)
    take_back (self);

  self->has_work = FALSE;
  for (guint i = 0; i < running->len; i++)
    {
      WeirJob *job = running->pdata[i];
      WeirPieces *pieces = job->attempt->splittable.pieces;

      if (pieces == NULL || job->attempt->is_suspended)
        continue;
      self->has_work = TRUE;
      use_own_slot (self, job, pieces);
      offer_links (self, job);
    }
}

WeirSplitter *
weir_splitter_new (WeirListTools *tools, WeirShare *share, WeirFeeder *feeder, WeirJobs *jobs)
{
  WeirSplitter self = { .tools = tools, .share = share, .feeder = feeder, .jobs = jobs };

  return g_memdup2 (&self, sizeof self);
}
