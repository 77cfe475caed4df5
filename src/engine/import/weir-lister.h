#pragma once

#include "weir-engine-mode.h"
#include "weir-options.h"
#include "weir-publisher.h"
#include "weir-reply-facts.h"
#include "weir-store.h"

#include <gio/gio.h>

G_BEGIN_DECLS

/* Reads the pages of sources into the queue, on a thread of its own. */
typedef struct _WeirLister WeirLister;

typedef struct
{
  /* Rows may have been added. */
  WeirCall changed;

  /* A page has been read. It takes over the WeirFile in @pages, which are taken and due next. */
  void (*listed) (const WeirImportReport *report, GPtrArray *pages, gpointer owner);

  /* How many more pages may be held in memory. */
  guint (*get_room) (gpointer owner);
} WeirListerFuncs;

/* Every pointer is borrowed. */
typedef struct
{
  WeirEngineMode mode;
  WeirStore *store;
  WeirPublisher *publisher;
  WeirMailbox *home;
  const WeirListerFuncs *funcs;
  gpointer owner;
} WeirListerSetup;

/* A page that has come. All of it is borrowed until done() is called, which takes the error. */
typedef struct
{
  const WeirFile *row;
  const WeirReplyFacts *reply;
  const GString *body;
  const WeirOptions *options;
  GCancellable *cancellable;
  void (*done) (GError *error, const char *remark, const char *title, gpointer user_data);
  gpointer user_data;
} WeirFetchedPage;

WeirLister *weir_lister_new (const WeirListerSetup *setup);
void weir_lister_free (WeirLister *self);
void weir_lister_add (WeirLister *self, const WeirFetchedPage *page);

G_END_DECLS
