#pragma once

#include "weir-event.h"
#include "weir-mailbox.h"
#include "weir-progress.h"

G_BEGIN_DECLS

/* Gathers what happens and sends it to the caller's thread in batches. */
typedef struct _WeirPublisher WeirPublisher;

typedef struct
{
  char *origin;
  gboolean turned_down;
} WeirLoginRequest;

/* One batch, in the order in which it is to be told. */
typedef struct
{
  GPtrArray *events;
  GArray *moves; /* WeirSpan. */
  WeirProgress *progress;
  GArray *logins; /* WeirLoginRequest. */
  GPtrArray *problems;
  WeirSummary *summary; /* NULL unless a run has ended. */
} WeirNews;

typedef void (*WeirNewsFunc) (const WeirNews *news, gpointer user_data);

/* @func is called on the thread of @caller. */
WeirPublisher *weir_publisher_new (WeirMailbox *caller, WeirNewsFunc func, gpointer user_data);
void weir_publisher_free (WeirPublisher *self);

void weir_publisher_add_problem (WeirPublisher *self, const char *message);
void weir_publisher_ask_login (WeirPublisher *self, const char *origin, gboolean turned_down);
void weir_publisher_add_summary (WeirPublisher *self, const WeirSummary *summary);

/* Takes over both. */
void weir_publisher_send (WeirPublisher *self, GArray *moves, WeirProgress *progress);

/* Has @call made on the caller's thread, after what has been sent. */
void weir_publisher_send_call (WeirPublisher *self, WeirCall call, gpointer data);

/* From any thread. It takes over @event. */
void weir_publisher_add_event (WeirPublisher *self, WeirEvent *event);

/* From any thread: the caller has yet to read many events, so whatever makes more should wait. */
gboolean weir_publisher_is_behind (WeirPublisher *self);

/* It is behind, and has nothing new. Batches would then pile up without end. */
gboolean weir_publisher_is_stuck (WeirPublisher *self);

G_END_DECLS
