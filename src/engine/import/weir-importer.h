#pragma once

#include <gio/gio.h>

#include "weir-engine-mode.h"
#include "weir-name-registry.h"
#include "weir-publisher.h"
#include "weir-sites.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Reads lists into the queue, and does chores, one after another. */
typedef struct _WeirImporter WeirImporter;

typedef struct
{
  /* Rows may have been added. */
  WeirCall changed;

  /* An import is over, and its @report is about to be sent. */
  void (*done) (const WeirImportReport *report, gpointer owner);
} WeirImporterFuncs;

/* Every pointer is borrowed. */
typedef struct
{
  WeirEngineMode mode;
  WeirStore *store;
  WeirNameRegistry *registry;
  WeirPublisher *publisher;
  WeirMailbox *home;
  GCancellable *closing;
  const WeirImporterFuncs *funcs;
  gpointer owner;
  WeirSites *sites;
} WeirImporterSetup;

WeirImporter *weir_importer_new (const WeirImporterSetup *setup);
void weir_importer_free (WeirImporter *self);

/* Takes over @task, whose data is a WeirImport, and returns a WeirImportReport on it. For a @chore,
 * only its path counts. */
void
weir_importer_add (WeirImporter *self, GTask *task, WeirChore chore, const WeirOptions *options);

gboolean weir_importer_is_busy (WeirImporter *self);
/* Whether a list other than a pipe is being read or in line. */
gboolean weir_importer_has_file_to_read (WeirImporter *self);
void weir_importer_describe (WeirImporter *self, WeirProgress *progress);

G_END_DECLS
