#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* The members of a zip archive, by libarchive. One is open at a time. Errors go to the reader. */
typedef struct _WeirZip WeirZip;

/* It borrows both. NULL after an error. */
WeirZip *weir_zip_new (WeirListReader *reader, int fd);
void weir_zip_free (WeirZip *self);

/* The names of its files, in order. */
const GPtrArray *weir_zip_get_names (WeirZip *self);
gboolean weir_zip_has (WeirZip *self, const char *name);

/* FALSE if there is no such member. */
gboolean weir_zip_open (WeirZip *self, const char *name);

/* Of the open member. Returns 0 at its end and -1 after an error. */
gssize weir_zip_read (gpointer zip, char *buffer, gsize size, GError **unused);

/* For a member that is not what it should be. */
void weir_zip_report_damage (WeirZip *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirZip, weir_zip_free)

G_END_DECLS
