#pragma once

#include "weir-event.h"
#include "weir-mailbox.h"
#include "weir-progress.h"
#include "weir-sign-in.h"

G_BEGIN_DECLS

/* The publisher gathers what happens and sends it to the caller's thread in batches. */
typedef struct _WeirPublisher WeirPublisher;

typedef struct
{
  WeirSignIn *question; /* (owned) */
  gboolean turned_down;
} WeirLoginRequest;

/* WeirNews is one batch. Its members are in the order in which the caller is told of them. */
typedef struct
{
  GPtrArray *events;      /* (owned) */
  GArray *moves;          /* (owned) WeirSpan */
  WeirProgress *progress; /* (owned) */
  GArray *logins;         /* (owned) WeirLoginRequest */
  GPtrArray *problems;    /* (owned) */
  WeirSummary *summary;   /* (owned) (nullable) NULL unless a run has ended. */
} WeirNews;

typedef void (*WeirNewsFunc) (const WeirNews *news, gpointer user_data);

/* @func is called on the thread of @caller. */
WeirPublisher *weir_publisher_new (WeirMailbox *caller, WeirNewsFunc func, gpointer user_data);
/* Free the publisher only when every batch that was sent has been delivered. */
void weir_publisher_free (WeirPublisher *self);

void weir_publisher_add_problem (WeirPublisher *self, const char *message);
void
weir_publisher_ask_login (WeirPublisher *self, const WeirSignIn *question, gboolean turned_down);
void weir_publisher_add_summary (WeirPublisher *self, const WeirSummary *summary);

/* Sends the batch, which takes over @moves and @progress. */
void weir_publisher_send (WeirPublisher *self, GArray *moves, WeirProgress *progress);

/* Runs @call on the caller's thread, after the batches that have been sent. */
void weir_publisher_send_call (WeirPublisher *self, WeirCall call, gpointer data);

/* The publisher takes over @event. Any thread may call this. */
void weir_publisher_add_event (WeirPublisher *self, WeirEvent *event);

/* Returns whether the caller has many events yet to read, so that whatever makes events should
 * wait. Any thread may call this. */
gboolean weir_publisher_is_behind (WeirPublisher *self);

/* Returns whether the caller is behind and there are no new events. Sending further batches
 * would then pile them up without end. */
gboolean weir_publisher_is_stuck (WeirPublisher *self);

G_END_DECLS
