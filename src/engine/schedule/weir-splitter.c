#include "config.h"

#include "weir-splitter.h"

#include <glib/gi18n-lib.h>

#include "weir-mirrors.h"
#include "weir-source.h"
#include "weir-url.h"
#include "weir-verbose.h"

/* Pieces get their buffers as if no more than this ran, so that their writes stay large. */
#define MOST_READERS 128

/* A file with no piece under way waits this long for a host in its slot, and else outside it. */
#define SHORT_REST (2 * G_TIME_SPAN_SECOND)

struct _WeirSplitter
{
  WeirHostWatch *watch;
  WeirThrottle *throttle;
  WeirTurns *turns;
  WeirMailbox *home;
  WeirRunTotals *totals;

  GQueue loans;      /* Those that have a slot and have not been dismissed; the newest first. */
  guint n_slots;     /* With those that have been. */
  gboolean has_work; /* At the last review. */
};

struct _WeirLoan
{
  WeirSplitter *splitter;
  WeirHost *host;
  WeirJob *job; /* Only until its piece has ended. */
  guint link;
  WeirHelper helper;
  WeirStretch plan;
  double time_left;

  GTask *task; /* Owned until it ends; NULL in the attempt's own slot. */
  WeirPiece *piece;
  WeirTunerTicket ticket;
  gboolean answered;
};

static gint64
now (const WeirSplitter *self)
{
  return weir_clock_get_time (self->watch->clock);
}

static guint
count_running (const WeirHost *host)
{
  return weir_throttle_key_get_running (host->key);
}

static guint
subtract (guint number, guint other)
{
  return number - MIN (number, other);
}

/* ---- What waiting files need ---- */

static guint
count_loans (const WeirSplitter *self, const WeirHost *host)
{
  guint count = 0;

  for (const GList *link = self->loans.head; link != NULL; link = link->next)
    count += ((WeirLoan *) link->data)->host == host;
  return count;
}

static void
dismiss (WeirSplitter *self, WeirLoan *loan)
{
  g_queue_remove (&self->loans, loan);
  weir_piece_dismiss (loan->piece);
}

/* Pieces that are on their way out still count as running. */
static void
take_back (WeirSplitter *self)
{
  WeirLoad all = weir_turns_get_load (self->turns, NULL);
  guint spare =
      subtract (weir_throttle_get_limit (self->throttle), all.running - self->n_slots + all.wanted);

  for (GList *link = self->loans.head, *next; link != NULL; link = next)
    {
      WeirHost *host = ((WeirLoan *) link->data)->host;
      WeirLoad load = weir_turns_get_load (self->turns, host->name);

      next = link->next;
      if (load.running - host->n_pieces + load.wanted + count_loans (self, host) >
          weir_host_limit_get (host->limit))
        dismiss (self, link->data);
    }
  while (self->loans.length > spare)
    dismiss (self, g_queue_peek_head (&self->loans));
}

void
weir_splitter_take_all_back (WeirSplitter *self)
{
  while (self->loans.length > 0)
    dismiss (self, self->loans.head->data);
}

/* ---- A piece's life ---- */

static void
on_received (gsize bytes, gpointer user_data)
{
  WeirLoan *loan = user_data;

  loan->host->speed.bytes += bytes;
  weir_run_totals_receive (loan->splitter->totals, bytes);
  weir_host_limit_receive (loan->host->limit, &loan->ticket, bytes);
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
  WeirLoan *loan = user_data;
  WeirSplitter *self = loan->splitter;
  WeirHost *host = loan->host;

  loan->answered = end->answered;
  loan->job->retries.in_one_piece |= end->has_changed;
  if (!end->answered)
    weir_verbose (loan->job->file->links.url, "the piece from byte %" G_GINT64_FORMAT " %s",
                  loan->plan.start,
                  end->refused ? "was refused; fewer connections for now"
                               : "did not come as asked, or is needed no more");
  weir_pacing_note_allowance (&host->pacing, end->allowance, loan->ticket.started, now (self));
  if (end->retry_after > 0 && !end->answered)
    weir_host_rest (host, now (self) + MIN (end->retry_after, G_TIME_SPAN_DAY),
                    _ ("too many requests at once"));

  g_queue_remove (&self->loans, loan);
  if (end->refused)
    weir_split_cap_lower (&host->piece_cap,
                          count_running (host) - host->n_pieces + count_loans (self, host),
                          now (self));

  /* Later, since the throttle would go straight on to plan with these pieces. */
  if (loan->task != NULL)
    weir_mailbox_post (self->home, return_task, loan->task);
  else
    g_free (loan);
}

static void
send_request (WeirLoan *loan)
{
  WeirJob *job = loan->job;
  WeirSplittable file = weir_attempt_get_splittable (job->attempt);
  g_autofree char *url = weir_mirrors_dup_link (job, loan->link);
  WeirRequest request = { .url = url,
                          .provenance = weir_file_get_provenance (job->file, url),
                          .sign = weir_source_sign,
                          .offset = loan->plan.start,
                          .validator = loan->link == job->link ? file.validator : NULL,
                          .length = file.length,
                          .end = loan->plan.end };

  weir_verbose (url, "asks for the piece from byte %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                request.offset, request.end - 1);
  job->was_split = TRUE;
  loan->helper.received = on_received;
  loan->helper.ended = on_ended;
  loan->helper.user_data = loan;
  loan->piece = weir_pieces_add (file.pieces, &loan->helper, &request);
}

void
weir_loan_start (WeirLoan *loan, GTask *task)
{
  loan->task = task;
  loan->host->n_jobs++;
  loan->host->n_pieces++;
  loan->splitter->n_slots++;
  loan->ticket = weir_host_limit_start (loan->host->limit);
  g_queue_push_head (&loan->splitter->loans, loan);
  send_request (loan);
}

void
weir_loan_finish (WeirLoan *loan)
{
  loan->host->n_jobs--;
  loan->host->n_pieces--;
  loan->splitter->n_slots--;
  weir_host_limit_end (loan->host->limit, loan->ticket,
                       loan->answered ? WEIR_TUNER_SERVED : WEIR_TUNER_OTHER, 0);
  g_free (loan);
}

/* ---- Who is helped ---- */

static guint
count_free (const WeirSplitter *self, const WeirHost *host)
{
  guint most = MIN (
      MIN (weir_host_limit_get (host->limit), weir_pacing_get_room (&host->pacing, now (self))),
      weir_split_cap_get (&host->piece_cap, now (self)));

  if (host->given_up != NULL || host->patience.phase != WEIR_HOST_TRUSTED)
    return 0;
  return MIN (subtract (most, count_running (host)),
              subtract (weir_throttle_get_limit (self->throttle),
                        weir_throttle_get_running (self->throttle)));
}

/* Fills in the rest of @loan, which has its job, link and host. With no host, it is one that has
 * not been met. */
static gboolean
plan (WeirSplitter *self, WeirLoan *loan)
{
  const WeirJob *job = loan->job;
  WeirSplittable file = weir_attempt_get_splittable (job->attempt);
  guint most = job->retries.in_one_piece || !file.allows_gaps ? 1 : self->watch->options->split;
  guint n_free =
      loan->helper.in_own_slot + (loan->host != NULL ? count_free (self, loan->host) : 1);

  loan->splitter = self;
  loan->helper.mirror = loan->link == job->link ? 0 : loan->link + (loan->link < job->link);
  loan->helper.n_readers =
      MIN (weir_throttle_get_running (self->throttle) + MIN (n_free, most), MOST_READERS);
  return file.pieces != NULL && n_free > 0 &&
         weir_pieces_plan (file.pieces, &loan->helper, most, n_free, &loan->plan, &loan->time_left);
}

/* Only a checksum can show that two links have the same file. */
static gboolean
may_use (const WeirJob *job, guint link)
{
  return link == job->link || (weir_attempt_get_splittable (job->attempt).has_checksum &&
                               !(job->failed_links >> link & 1));
}

static char *
dup_host_name (const WeirJob *job, guint link)
{
  g_autofree char *url = weir_mirrors_dup_link (job, link);

  return weir_url_is_ftp (url) ? g_strdup ("") : weir_host_dup_name (url);
}

WeirLoan *
weir_splitter_take (WeirSplitter *self, WeirHost *host)
{
  g_autoptr (GPtrArray) running =
      self->has_work ? weir_jobs_list (self->watch->jobs, WEIR_JOBS_RUNNING, G_MAXUINT) : NULL;
  WeirLoan best = { 0 };

  for (guint i = 0; running != NULL && i < running->len; i++)
    for (guint link = 0; link <= weir_mirrors_count (running->pdata[i]); link++)
      {
        WeirLoan loan = { .host = host, running->pdata[i], link };
        g_autofree char *name = link != loan.job->link ? dup_host_name (loan.job, link) : NULL;

        if (g_str_equal (name != NULL ? name : loan.job->host->name, host->name) &&
            !loan.job->is_held && may_use (loan.job, link) && plan (self, &loan) &&
            loan.time_left > best.time_left)
          best = loan;
      }

  if (best.job == NULL || weir_feeder_is_visiting (self->watch->feeder) ||
      weir_turns_get_load (self->turns, NULL).wanted > 0)
    return NULL;
  return g_memdup2 (&best, sizeof best);
}

static void
use_own_slot (WeirSplitter *self, WeirJob *job, WeirPieces *pieces)
{
  WeirLoan loan = {
    .host = job->host, job, job->link, { .in_own_slot = TRUE }, .ticket.started = now (self)
  };

  if (job->host->rest_until > now (self) + SHORT_REST)
    weir_pieces_note_closed (pieces);
  if (weir_turns_is_resting (self->turns, job->host) || !plan (self, &loan))
    return;

  weir_host_watch_note_start (self->watch, job->host);
  send_request (g_memdup2 (&loan, sizeof loan));
}

static void
offer_links (WeirSplitter *self, WeirJob *job)
{
  for (guint link = 0; link <= weir_mirrors_count (job); link++)
    {
      g_autofree char *name = may_use (job, link) ? dup_host_name (job, link) : g_strdup ("");
      WeirLoan loan = { .host = weir_feeder_find_host (self->watch->feeder, name), job, link };
      WeirHost *host;

      if (name[0] == '\0' || !plan (self, &loan))
        continue;

      /* A mirror's host has no rows, and must not keep the run open for that. */
      host = loan.host != NULL ? loan.host : weir_feeder_ensure_host (self->watch->feeder, name);
      weir_throttle_key_offer (host->key);
      weir_feeder_note_change (self->watch->feeder, host);
    }
}

void
weir_splitter_review (WeirSplitter *self)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->watch->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  if (self->loans.length > 0)
    take_back (self);

  self->has_work = FALSE;
  for (guint i = 0; i < running->len; i++)
    {
      WeirJob *job = running->pdata[i];
      WeirPieces *pieces = weir_attempt_get_splittable (job->attempt).pieces;

      if (pieces == NULL || job->is_held)
        continue;
      self->has_work = TRUE;
      use_own_slot (self, job, pieces);
      offer_links (self, job);
    }
}

WeirSplitter *
weir_splitter_new (WeirHostWatch *watch,
                   WeirThrottle *throttle,
                   WeirTurns *turns,
                   WeirMailbox *home,
                   WeirRunTotals *totals)
{
  WeirSplitter self = { watch, throttle, turns, home, totals };

  return g_memdup2 (&self, sizeof self);
}

void
weir_splitter_free (WeirSplitter *self)
{
  g_warn_if_fail (self->loans.length == 0);
  g_free (self);
}
