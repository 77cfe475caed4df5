#pragma once

#include <gio/gio.h>

#include "weir-publisher.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* What an import does about rows that the queue remembers, which depends on their files. Rows are
 * gathered while the queue is held, and their files are looked at together once it is not. */
typedef struct _WeirKnownRows WeirKnownRows;

typedef enum
{
  WEIR_KNOWN_RELISTED, /* It is to be put back in the list: done if its file will do, else waiting.
                        */
  WEIR_KNOWN_REPEATED, /* It is in the list, and waits again if its file has gone. */
  WEIR_KNOWN_CHECKED,  /* It is in the list, and is held against a checksum that has just come. */
} WeirKnown;

/* It borrows all of these. With @carry_over, done rows that have not changed are not written. */
WeirKnownRows *weir_known_rows_new (WeirStore *store,
                                    WeirPublisher *publisher,
                                    WeirImportReport *report,
                                    const WeirOptions *options,
                                    gboolean carry_over);
void weir_known_rows_free (WeirKnownRows *self);

/* Inside a transaction. Takes over @file. @entry is NULL if it has no news. */
void
weir_known_rows_add (WeirKnownRows *self, WeirKnown kind, WeirFile *file, const WeirEntry *entry);

gboolean weir_known_rows_contains (WeirKnownRows *self, guint id);
gboolean weir_known_rows_is_full (WeirKnownRows *self);

/* Outside one: looks at the files, and writes what has become of the rows. */
gboolean weir_known_rows_flush (WeirKnownRows *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirKnownRows, weir_known_rows_free)

G_END_DECLS
