#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef void (*WeirCall) (gpointer data);

/* Runs calls from any thread on one main context, in order. Unlike an idle source for each call, a
 * mailbox costs the context the same however many calls are waiting. */
typedef struct _WeirMailbox WeirMailbox;

WeirMailbox *weir_mailbox_new (GMainContext *context);
/* No call may be waiting. A call that the mailbox is running may free it. */
void weir_mailbox_free (WeirMailbox *mailbox);

void weir_mailbox_post (WeirMailbox *mailbox, WeirCall call, gpointer data);

/* Counts work on other threads that will post a call: 1 when it begins, and -1 from that call. */
void weir_mailbox_expect (WeirMailbox *mailbox, int change);
/* Returns whether work that weir_mailbox_expect() counted is under way, or a call is waiting. */
gboolean weir_mailbox_is_busy (WeirMailbox *mailbox);
/* Runs @call once, as soon as the mailbox is not busy. Use it only on the mailbox's own thread. */
void weir_mailbox_call_when_idle (WeirMailbox *mailbox, WeirCall call, gpointer data);

G_END_DECLS
