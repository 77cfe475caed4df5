#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* A range is one request for a stretch of a zip, and the bytes that have come. It reads by itself
 * until its buffer is full. A range that fits in its buffer may have any number of readers.
 *
 * A watcher is a GSource that is made ready whenever something has happened. So nothing is called
 * from within a range, and a reader may drop the range at any time. */
typedef struct
{
  /* Others only read these members. */
  gint64 start;
  gint64 end;
  WeirRequest request;
  gboolean has_replied;
  WeirReplyFacts reply;
  GError *error;             /* (owned) (nullable) No further bytes will come, for this reason. */
  gboolean is_other_version; /* The error is that the zip has changed. */
  GPtrArray *watchers;       /* (owned) The array does not own the sources. */
  guint8 *buffer;            /* (owned) (nullable) */
  gsize capacity;
  gint64 base; /* The buffer holds the zip from this offset up to the next. */
  gint64 position;

  /*< private >*/
  WeirBody *body;            /* (owned) (nullable) */
  GCancellable *cancellable; /* (owned) */
} WeirZipRange;

/* Sends @request, whose offset and end are those of the range. With WEIR_WANT_METADATA, the range
 * is empty and only its reply matters. */
WeirZipRange *weir_zip_range_new (WeirTransport *transport, const WeirRequest *request, gsize most);
WeirZipRange *weir_zip_range_ref (WeirZipRange *self);
void weir_zip_range_unref (WeirZipRange *self);

/* Returns how many bytes from @position on have come, and points @bytes to them. A range that is
 * larger than its buffer may forget what lies before @position. */
gsize weir_zip_range_peek (WeirZipRange *self, gint64 position, const guint8 **bytes);
gboolean weir_zip_range_is_whole (const WeirZipRange *self);

/* Ends the request, and takes over @error. An earlier error stays. */
void weir_zip_range_fail (WeirZipRange *self, GError *error);
/* Ends the request with a temporary error, unless all its bytes have come. */
void weir_zip_range_stop (WeirZipRange *self);

/* Returns the error that says that the server sends no ranges. */
GError *weir_zip_range_explain_refusal (void);

/* Returns a source in the thread's context that calls @func each time that it is made ready. */
GSource *weir_zip_watcher_new (GSourceFunc func, gpointer user_data);
void weir_zip_watcher_free (GSource *watcher);
void weir_zip_watchers_wake (GPtrArray *watchers);

G_END_DECLS
