#pragma once

#include <gio/gio.h>

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* This module decides what an import does with rows that the queue remembers, which depends on
 * their files. Rows are gathered during a transaction, and their files are looked at together
 * after it. */
typedef struct _WeirKnownRows WeirKnownRows;

typedef enum
{
  /* The row returns to the list. It is done if its file will do, and otherwise waits. */
  WEIR_KNOWN_RELISTED,
  WEIR_KNOWN_REPEATED, /* The row is in the list, and waits again if its file has gone. */
  WEIR_KNOWN_CHECKED,  /* The row is in the list, and its file is compared with a new checksum. */
} WeirKnown;

/* The module borrows all pointer arguments. */
WeirKnownRows *
weir_known_rows_new (WeirListTools *tools, WeirImportReport *report, const WeirOptions *options);
void weir_known_rows_free (WeirKnownRows *self);

/* Call this inside a transaction. The call takes over @file. @entry is NULL if the list says
 * nothing new about the row. */
void
weir_known_rows_add (WeirKnownRows *self, WeirKnown kind, WeirFile *file, const WeirEntry *entry);

gboolean weir_known_rows_contains (WeirKnownRows *self, guint id);
gboolean weir_known_rows_is_full (WeirKnownRows *self);

/* Looks at the files, and writes what has become of the rows. Call this outside a transaction. */
gboolean weir_known_rows_flush (WeirKnownRows *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirKnownRows, weir_known_rows_free)

G_END_DECLS
