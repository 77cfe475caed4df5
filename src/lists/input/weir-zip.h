#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A WeirZip reads the members of a zip archive, with libarchive. One member is open at a time.
 * Errors go to the list reader. */
typedef struct _WeirZip WeirZip;

/* Borrows @reader and @fd. Returns NULL after an error. */
WeirZip *weir_zip_new (WeirListReader *reader, int fd);
void weir_zip_free (WeirZip *self);

/* Returns the names of the archive's files, in order. */
const GPtrArray *weir_zip_get_names (WeirZip *self);
gboolean weir_zip_has (WeirZip *self, const char *name);

/* Opens the member @name, or returns FALSE if there is no such member. */
gboolean weir_zip_open (WeirZip *self, const char *name);

/* Reads from the open member, as a WeirReadFunc does. The error goes to the list reader. */
gssize weir_zip_read (gpointer zip, char *buffer, gsize size, GError **unused);

/* Fails the reading because a member does not hold what it should. */
void weir_zip_report_damage (WeirZip *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirZip, weir_zip_free)

G_END_DECLS
