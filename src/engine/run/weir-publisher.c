#include "weir-publisher.h"

#define MAX_UNREAD_EVENTS 30000

typedef struct
{
  WeirNews news;
  WeirPublisher *publisher; /* (unowned) */
} Batch;

struct _WeirPublisher
{
  WeirMailbox *caller; /* (unowned) */
  WeirNewsFunc func;
  gpointer user_data; /* (unowned) */
  int n_unread;       /* Atomic. The number of events that the caller has not read yet. */

  GMutex lock; /* Guards the events of the next batch. */
  Batch *next; /* (owned) */
};

static void
clear_login (gpointer data)
{
  weir_sign_in_free (((WeirLoginRequest *) data)->question);
}

static Batch *
new_batch (WeirPublisher *self)
{
  Batch batch = { .news = { .events =
                                g_ptr_array_new_with_free_func ((GDestroyNotify) weir_event_free),
                            .logins = g_array_new (FALSE, FALSE, sizeof (WeirLoginRequest)),
                            .problems = g_ptr_array_new_with_free_func (g_free) },
                  .publisher = self };

  g_array_set_clear_func (batch.news.logins, clear_login);
  return g_memdup2 (&batch, sizeof batch);
}

static void
free_batch (Batch *batch)
{
  WeirNews *news = &batch->news;

  g_atomic_int_add (&batch->publisher->n_unread, -(int) news->events->len);
  g_ptr_array_unref (news->events);
  g_ptr_array_unref (news->problems);
  g_array_unref (news->logins);
  g_clear_pointer (&news->moves, g_array_unref);
  g_clear_pointer (&news->progress, weir_progress_unref);
  g_free (news->summary);
  g_free (batch);
}

static void
deliver (gpointer data)
{
  Batch *batch = data;

  batch->publisher->func (&batch->news, batch->publisher->user_data);
  free_batch (batch);
}

void
weir_publisher_send (WeirPublisher *self, GArray *moves, WeirProgress *progress)
{
  Batch *batch;

  g_mutex_lock (&self->lock);
  batch = self->next;
  self->next = new_batch (self);
  g_mutex_unlock (&self->lock);

  batch->news.moves = moves;
  batch->news.progress = progress;
  weir_mailbox_post (self->caller, deliver, batch);
}

void
weir_publisher_send_call (WeirPublisher *self, WeirCall call, gpointer data)
{
  weir_mailbox_post (self->caller, call, data);
}

void
weir_publisher_add_problem (WeirPublisher *self, const char *message)
{
  g_ptr_array_add (self->next->news.problems, g_strdup (message));
}

void
weir_publisher_ask_login (WeirPublisher *self, const WeirSignIn *question, gboolean turned_down)
{
  WeirLoginRequest request = { weir_sign_in_copy (question), turned_down };

  g_array_append_val (self->next->news.logins, request);
}

void
weir_publisher_add_summary (WeirPublisher *self, const WeirSummary *summary)
{
  self->next->news.summary = g_memdup2 (summary, sizeof *summary);
}

void
weir_publisher_add_event (WeirPublisher *self, WeirEvent *event)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_atomic_int_inc (&self->n_unread);
  g_ptr_array_add (self->next->news.events, event);
}

gboolean
weir_publisher_is_behind (WeirPublisher *self)
{
  return g_atomic_int_get (&self->n_unread) > MAX_UNREAD_EVENTS;
}

gboolean
weir_publisher_is_stuck (WeirPublisher *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return weir_publisher_is_behind (self) && self->next->news.events->len == 0;
}

WeirPublisher *
weir_publisher_new (WeirMailbox *caller, WeirNewsFunc func, gpointer user_data)
{
  WeirPublisher *self = g_new (WeirPublisher, 1);

  *self = (WeirPublisher){ .caller = caller, .func = func, .user_data = user_data };
  self->next = new_batch (self);
  g_mutex_init (&self->lock);
  return self;
}

void
weir_publisher_free (WeirPublisher *self)
{
  free_batch (self->next);
  g_mutex_clear (&self->lock);
  g_free (self);
}
